//! Sends replies to the page.

use js_sys::Date;
use serde::Serialize;
use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

const PROGRESS_PERIOD_MS: f64 = 100.0;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn post(reply: &impl Serialize) {
    let json = serde_json::to_string(reply).expect("a reply is plain data");
    scope().post_message(&json.into()).expect("text can always be posted");
}

/// Says yes at most once in each period.
pub fn throttle() -> impl FnMut() -> bool {
    let mut next = 0.0;
    move || {
        let is_due = Date::now() >= next;
        if is_due {
            next = Date::now() + PROGRESS_PERIOD_MS;
        }
        is_due
    }
}
