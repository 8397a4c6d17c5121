//! How old the start of the log is, against `retention.ms`.

use highwater_explain::{self as explain, Tone};
use highwater_scenario::Span;

use super::{Band, Body};
use crate::playground::model::labels::age_label;
use crate::playground::scene::geometry::share;
use crate::playground::scene::lane::Lane;

pub fn band(open: &Lane) -> Band {
    let (input, replica) = (open.input, open.reference);
    let (start, limit) = (replica.log_start.0, open.retention());
    let first = open.stored(replica.broker, start..start + 1);
    let age = first.first().map(|cell| cell.timestamp.age_at(input.picture.now));

    let remark = match age {
        None => (Tone::Neutral, "the log is empty".into()),
        Some(age) => {
            let tone = if age > limit { Tone::Warning } else { Tone::Neutral };
            (tone, format!("the oldest record is {} old", age_label(age)))
        }
    };
    let age = age.unwrap_or_default();
    // The bar goes on past the limit, since a record stays until its whole segment is too old.
    let whole = (limit + limit / 4).max(age);
    let kept = if limit == Span::FOREVER { "unlimited".into() } else { explain::span(limit) };
    let gauge = Body::Gauge {
        value: share(age.0, whole.0),
        limit: share(limit.0, whole.0),
        label: format!("retention.ms: {kept}"),
    };
    Band {
        title: format!("Log start {start}"),
        term: "log start",
        remark: Some(remark),
        body: gauge,
    }
}
