//! Lets the code around a playground read it and drive it, as a `NodeRef` does for an element.

use std::cell::Cell;
use std::rc::Rc;

use highwater_audit::Report;
use yew::Callback;

use super::model::command::Command;
use super::model::work::Work;

/// Made by the caller and given to one playground. While that is not mounted, commands do nothing
/// and readings are `None`.
#[derive(Clone, Default)]
pub struct Handle(Rc<Link>);

#[derive(Default)]
struct Link {
    remote: Cell<Option<Remote>>,
    waiting: Cell<Vec<Callback<()>>>,
}

#[derive(Clone)]
pub(super) struct Remote {
    pub send: Callback<Command>,
    pub work: Callback<(), Work>,
    pub report: Callback<(), Report>,
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Handle {
    /// The playground calls this after each command, and with `None` when it goes.
    pub(super) fn connect(&self, remote: Option<Remote>) {
        self.0.remote.set(remote);
        self.0.waiting.take().into_iter().for_each(|done| done.emit(()));
    }

    fn remote(&self) -> Option<Remote> {
        let remote = self.0.remote.take();
        self.0.remote.set(remote.clone());
        remote
    }

    pub fn send(&self, command: Command) {
        self.remote().inspect(|remote| remote.send.emit(command));
    }

    /// Calls `done` once the playground is on show and has obeyed the commands sent so far.
    pub fn when_shown(&self, done: Callback<()>) {
        let mut waiting = self.0.waiting.take();
        waiting.push(done);
        self.0.waiting.set(waiting);
        self.send(Command::Release);
    }

    /// As it is now, playhead included.
    pub fn work(&self) -> Option<Work> {
        Some(self.remote()?.work.emit(()))
    }

    /// At the playhead; this finishes a seek that is under way.
    pub fn report(&self) -> Option<Report> {
        Some(self.remote()?.report.emit(()))
    }
}
