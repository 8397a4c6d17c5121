//! The page's worker. It blocks while it works, and the page cancels by terminating it.

mod account;
mod read;
mod report;
mod seeds;
mod table;

use highwater_check::{Gate, Progress, check};
use highwater_explain::plural;
use highwater_messages::{Job, Reply, Request, SeedsReply, SeedsRequest};
use highwater_scenario::Span;
use highwater_search::Options;
use js_sys::Date;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

const PROGRESS_PERIOD_MS: f64 = 100.0;

fn main() {
    let listener = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        match serde_json::from_str(&event.data().as_string().unwrap_or_default()) {
            Ok(Job::Check(request)) => serve_check(&request),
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

fn serve_check(request: &Request) {
    let system = match read::system(request) {
        Ok(system) => system,
        Err(refusal) => return post(&Reply::Refused(refusal)),
    };
    post(&Reply::Imported(account::of(&system)));
    let Some(faults) = request.faults else { return };

    let max_outage = request.max_outage.map(|seconds| Span::seconds(seconds.into()));
    let options = Options { faults, max_outage, ..Options::default() };
    let mut is_due = throttle();
    let mut tell = |progress: Progress| match progress {
        Progress::Partial(found) => {
            post(&Reply::Partial(report::partial(found, &system, &options).into()))
        }
        Progress::Working { flow, stage, runs, .. } if is_due() => {
            let again = if flow.is_some() { "" } else { "Checking the fixes. " };
            post(&Reply::Working(format!("{again}{stage}: {} so far.", plural(runs, "run"))));
        }
        Progress::Working { .. } => {}
    };
    let found = check(&system, &options, &Gate::default(), &mut tell);
    post(&Reply::Checked(report::whole(&found, &system, &options).into()));
}
