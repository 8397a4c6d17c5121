//! The page's end of the worker. It wraps web-sys and not gloo, whose workers cannot be stopped
//! while they are busy.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use highwater_messages::{Reply, Request};
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;
use yew::Callback;

use crate::host::Host;

const FAILED: &str = "The checker could not be loaded, or stopped unexpectedly. Your files are \
    still here: try again, or use the highwater command.";

/// Dropping it ends the worker, and with it any search.
struct Thread(web_sys::Worker);

impl Drop for Thread {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

/// A worker that has been given a request.
pub struct Worker {
    thread: Thread,
    /// It has answered in full, and can take another request.
    is_free: Rc<Cell<bool>>,
    searches: bool,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub fn is_searching(&self) -> bool {
        self.searches && !self.is_free.get()
    }

    /// Gives the request to `previous` if that is free, and otherwise to a new worker.
    pub fn ask(
        previous: Option<Self>,
        host: &Host,
        request: &Request,
        on_reply: Callback<Reply>,
    ) -> Option<Self> {
        let free = previous.filter(|previous| previous.is_free.get()).map(|it| it.thread);
        let json = serde_json::to_string(request).expect("a request is plain data");
        let thread = free.or_else(|| host.spawn_worker().ok().map(Thread));
        let Some(thread) = thread.filter(|thread| thread.0.post_message(&json.into()).is_ok())
        else {
            on_reply.emit(Reply::Failed(FAILED.into()));
            return None;
        };
        let (is_free, searches) = (Rc::new(Cell::new(false)), request.faults.is_some());
        let (freed, on_error) = (is_free.clone(), on_reply.clone());
        let on_message = EventListener::new(&thread.0, "message", move |event| {
            let json = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            let reply =
                serde_json::from_str(&json).unwrap_or_else(|_| Reply::Failed(FAILED.into()));
            freed.set(match reply {
                Reply::Refused(_) | Reply::Checked(_) => true,
                Reply::Imported(_) => !searches,
                Reply::Working(_) | Reply::Partial(_) | Reply::Failed(_) => false,
            });
            on_reply.emit(reply);
        });
        let on_error = EventListener::new(&thread.0, "error", move |_| {
            on_error.emit(Reply::Failed(FAILED.into()))
        });
        Some(Self { thread, is_free, searches, _listeners: [on_message, on_error] })
    }
}
