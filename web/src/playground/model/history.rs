//! The documents that undo and redo lead to.

use std::fmt;
use std::rc::Rc;

use super::direction::Direction;
use super::document::Document;

const DEPTH: usize = 200;

#[derive(Clone, Default, PartialEq)]
pub struct History {
    undo: Vec<Rc<Document>>,
    redo: Vec<Rc<Document>>,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Notes the document that an edit replaces.
    pub fn push(&mut self, replaced: Rc<Document>) {
        if self.undo.len() == DEPTH {
            self.undo.remove(0);
        }
        self.undo.push(replaced);
        self.redo.clear();
    }

    /// Exchanges the present document for its neighbour, if it has one.
    pub fn travel(&mut self, direction: Direction, present: &Rc<Document>) -> Option<Rc<Document>> {
        let (from, to) = match direction {
            Direction::Back => (&mut self.undo, &mut self.redo),
            Direction::Forward => (&mut self.redo, &mut self.undo),
        };
        from.pop().inspect(|_| to.push(present.clone()))
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} to undo, {} to redo", self.undo.len(), self.redo.len())
    }
}
