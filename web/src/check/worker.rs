//! The check's worker, which is kept for the next request once it has answered.

use std::cell::Cell;
use std::rc::Rc;

use highwater_messages::{Job, Reply, Request};
use yew::Callback;

use crate::host::Host;
use crate::thread::{Listeners, Thread};

pub const FAILED: &str = "The checker could not be loaded, or stopped unexpectedly. Your files are \
    still here: try again, or use the highwater command.";

/// A worker that has been given a request.
pub struct Worker {
    thread: Thread,
    /// It has answered in full, and can take another request.
    is_free: Rc<Cell<bool>>,
    searches: bool,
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
        let (is_free, searches) = (Rc::new(Cell::new(false)), request.searches);
        let freed = is_free.clone();
        let on_reply = on_reply.reform(move |reply: Option<Reply>| {
            let reply = reply.unwrap_or_else(|| Reply::Failed(FAILED.into()));
            freed.set(match reply {
                Reply::Refused(_) | Reply::Checked(_) => true,
                Reply::Imported(_) => !searches,
                Reply::Working(_) | Reply::Partial(_) | Reply::Failed(_) => false,
            });
            reply
        });
        let worker = free.or_else(|| Thread::spawn(host)).and_then(|thread| {
            let _listeners = thread.give(&Job::Check(request), on_reply.clone())?;
            Some(Self { thread, is_free, searches, _listeners })
        });
        if worker.is_none() {
            on_reply.emit(None);
        }
        worker
    }
}
