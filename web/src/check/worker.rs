//! The check's first worker, which is kept for the next request once it has answered.

use std::cell::Cell;
use std::rc::Rc;

use highwater_messages::{Job, Reply, Request};
use yew::Callback;

use super::team::Team;
use crate::host::Host;
use crate::thread::{Listeners, Thread};

pub const FAILED: &str = "The checker could not be loaded, or stopped unexpectedly. Your files are \
    still here: try again, or use the highwater command.";

/// A worker that has been given a request.
pub struct Worker {
    thread: Rc<Thread>,
    /// It has answered in full, and can take another request.
    is_free: Rc<Cell<bool>>,
    searches: bool,
    /// They hold the [`Team`], so the extra workers end with this one.
    _listeners: Listeners,
}

impl Worker {
    pub fn is_searching(&self) -> bool {
        self.searches && !self.is_free.get()
    }

    /// Gives the request to `previous` if that is free, and otherwise to a new worker.
    pub fn ask(
        previous: Option<Self>,
        host: &Host,
        request: Request,
        on_reply: Callback<Reply>,
    ) -> Option<Self> {
        let free = previous.filter(|previous| previous.is_free.get()).map(|it| it.thread);
        let thread = free.or_else(|| Thread::spawn(host).map(Rc::new));
        let worker = thread.and_then(|it| Self::give(it, host.clone(), request, on_reply.clone()));
        if worker.is_none() {
            on_reply.emit(Reply::Failed(FAILED.into()));
        }
        worker
    }

    fn give(
        thread: Rc<Thread>,
        host: Host,
        request: Request,
        on_reply: Callback<Reply>,
    ) -> Option<Self> {
        let (is_free, searches) = (Rc::new(Cell::new(false)), request.searches);
        let (team, freed) = (Team::new(thread.clone()), is_free.clone());
        let job = Job::Check(request.clone(), team.seat(0));
        let hear = move |reply: Option<Reply>| {
            let reply = reply.unwrap_or_else(|| Reply::Failed(FAILED.into()));
            match reply {
                Reply::Trials(trials) => return team.hear_first(trials),
                // Only now is it known that the files can be read, and that a search is needed.
                Reply::Imported(_) if searches => team.start(&host, &request),
                Reply::Imported(_) | Reply::Refused(_) | Reply::Checked(_) => {
                    team.end_extras();
                    freed.set(true);
                }
                Reply::Failed(_) => {
                    team.end_extras();
                    freed.set(false);
                }
                Reply::Working(_) | Reply::Partial(_) => {}
            }
            on_reply.emit(reply);
        };
        let _listeners = thread.give(&job, Callback::from(hear))?;
        Some(Self { thread, is_free, searches, _listeners })
    }
}
