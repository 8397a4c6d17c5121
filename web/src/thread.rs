//! The page's end of a worker. It wraps web-sys and not gloo, whose workers cannot be stopped
//! while they are busy.

use futures::StreamExt;
use gloo::events::EventListener;
use highwater_messages::Job;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;
use yew::Callback;
use yew::platform::pinned::mpsc;

use crate::host::Host;

/// Dropping it ends the worker, and with it any job.
pub struct Thread(web_sys::Worker);

/// Replies are heard for as long as this is kept.
pub type Listeners = [EventListener; 2];

impl Thread {
    pub fn spawn(host: &Host) -> Option<Self> {
        host.spawn_worker().ok().map(Self)
    }

    /// `on_reply` gets `None` if the worker does not load, stops, or cannot be understood.
    pub fn give<R: DeserializeOwned + 'static>(
        &self,
        job: &Job,
        on_reply: Callback<Option<R>>,
    ) -> Option<Listeners> {
        self.post(job)?;
        let on_error = on_reply.clone();
        Some([
            EventListener::new(&self.0, "message", move |event| {
                let json = event.unchecked_ref::<MessageEvent>().data().as_string();
                on_reply.emit(json.and_then(|json| serde_json::from_str(&json).ok()));
            }),
            EventListener::new(&self.0, "error", move |_| on_error.emit(None)),
        ])
    }

    /// Its replies go to the listeners of an earlier job.
    pub fn post(&self, job: &Job) -> Option<()> {
        let job = serde_wasm_bindgen::to_value(job).expect("a job is plain data");
        self.0.post_message(&job).ok()
    }

    /// For a job that has one reply.
    pub async fn ask<R: DeserializeOwned + 'static>(&self, job: &Job) -> Option<R> {
        let (sender, mut replies) = mpsc::unbounded();
        let _listeners = self.give(job, Callback::from(move |reply| _ = sender.send_now(reply)))?;
        replies.next().await?
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.0.terminate();
    }
}
