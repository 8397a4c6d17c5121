//! Successive moves of one control.

use std::rc::Rc;

use super::document::Document;
use super::edit::Edit;

/// Moves of one control, with no other edit between. Each starts afresh from the origin, so what
/// gave way to one value (racks and replicas, to fewer brokers) comes back when the control does.
#[derive(Clone)]
pub(super) struct Streak {
    pub edit: Edit,
    pub origin: Rc<Document>,
    /// The drag under way already has its step in the history.
    pub is_dragging: bool,
}
