//! How old the start of the log is, against `retention.ms`.

use highwater_explain::{self as explain, Tone};
use highwater_scenario::{Setting, Span};

use super::{Band, Body};
use crate::playground::model::labels::age_label;
use crate::playground::scene::geometry::share;
use crate::playground::scene::lane::Lane;

pub fn retention(lane: &Lane) -> Span {
    lane.source.picture.config.topic(lane.view.partition.topic).span(Setting::RetentionMs)
}

pub fn band(open: &Lane) -> Band {
    let (source, replica) = (open.source, open.reference);
    let (start, limit) = (replica.log_start.0, retention(open));
    let first = open.stored(replica.broker, start..start + 1);
    let age = first.first().map(|cell| cell.timestamp.age_at(source.picture.now));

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
