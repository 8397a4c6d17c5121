//! The page's worker. It blocks while it works, and the page cancels by terminating it.

mod account;
mod answer;
mod finding;
mod folder;
mod ignored;
mod post;
mod read;
mod report;
mod seeds;
mod table;
mod tracked;

use highwater_messages::{Job, Reply, SeedsReply, SeedsRequest};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use crate::answer::Checker;
use crate::post::{post, scope, throttle};

fn main() {
    let mut checker = Checker::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        match serde_wasm_bindgen::from_value(event.data()) {
            Ok(Job::Check(request, seat)) => checker.begin(request, seat),
            Ok(Job::NextRound(exchange)) => checker.go_on(&exchange),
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

fn serve_seeds(request: &SeedsRequest) {
    let mut is_due = throttle();
    let ranges = seeds::ranges(request, |done| {
        if is_due() {
            post(&SeedsReply::Working(done));
        }
    });
    post(&ranges.map_or_else(|error| SeedsReply::Failed(error.to_string()), SeedsReply::Done));
}
