//! The Check page's worker. It blocks while it searches, and the page cancels by terminating it.

mod replies;

use highwater_check::{Progress, System, check};
use highwater_import::{Choices, Input};
use highwater_messages::{Reply, Request};
use highwater_search::Options;
use js_sys::Date;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

const PROGRESS_PERIOD_MS: f64 = 100.0;

fn main() {
    let listener = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        match serde_json::from_str(&event.data().as_string().unwrap_or_default()) {
            Ok(request) => serve(request),
            Err(error) => {
                post(&Reply::Refused(format!("The page's request was unreadable: {error}")))
            }
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(reply: &Reply) {
    let json = serde_json::to_string(reply).expect("a reply is plain data");
    scope().post_message(&json.into()).expect("text can always be posted");
}

fn serve(request: Request) {
    let files = request.files.into_iter();
    let inputs: Vec<Input> = files.map(|file| Input::new(&file.name, file.bytes)).collect();
    let mut choices = Choices::default();
    for (name, value) in &request.choices {
        choices.set(name, value);
    }
    let system = match System::of_files(inputs, choices) {
        Ok(system) => system,
        Err(error) => return post(&Reply::Refused(error.to_string())),
    };
    system
        .estate()
        .into_iter()
        .for_each(|it| post(&replies::imported(it, request.faults.is_some())));
    let Some(faults) = request.faults else { return };

    let mut next_report = 0.0;
    let mut tell = |progress: Progress| match progress {
        Progress::Partial(report) => replies::found(report).for_each(|reply| post(&reply)),
        Progress::Working { stage, runs, .. } if Date::now() >= next_report => {
            next_report = Date::now() + PROGRESS_PERIOD_MS;
            post(&replies::working(stage, runs));
        }
        Progress::Working { .. } => {}
    };
    post(&replies::checked(&check(&system, &Options { faults, ..Options::default() }, &mut tell)));
}
