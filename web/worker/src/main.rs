//! The page's worker. It blocks while it works, and the page cancels by terminating it.

mod account;
mod answer;
mod finding;
mod folder;
mod ignored;
mod read;
mod report;
mod seeds;
mod table;

use highwater_messages::{Job, Reply, SeedsReply, SeedsRequest};
use js_sys::Date;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

const PROGRESS_PERIOD_MS: f64 = 100.0;

fn main() {
    let mut last = None;
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        match serde_wasm_bindgen::from_value(event.data()) {
            Ok(Job::Check(request)) => answer::serve(request, &mut last),
            Ok(Job::Scope(gate)) => post(&folder::scope(gate.as_ref())),
            Ok(Job::Select(listing)) => post(&folder::select(listing)),
            Ok(Job::Sift { folder, files }) => post(&folder::sift(&folder, files)),
            Ok(Job::Seeds(request)) => serve_seeds(&request),
            Err(error) => {
                post(&Reply::Failed(format!("The page's request was unreadable: {error}")))
            }
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(reply: &impl Serialize) {
    let json = serde_json::to_string(reply).expect("a reply is plain data");
    scope().post_message(&json.into()).expect("text can always be posted");
}

/// Says yes at most once in each period.
fn throttle() -> impl FnMut() -> bool {
    let mut next = 0.0;
    move || {
        let is_due = Date::now() >= next;
        if is_due {
            next = Date::now() + PROGRESS_PERIOD_MS;
        }
        is_due
    }
}

fn serve_seeds(request: &SeedsRequest) {
    let mut is_due = throttle();
    let ranges = seeds::ranges(request, |done| {
        if is_due() {
            post(&SeedsReply::Working(done));
        }
    });
    post(&ranges.map_or_else(|error| SeedsReply::Failed(error.to_string()), SeedsReply::Done));
}
