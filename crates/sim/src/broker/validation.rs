//! A leader's checks of a batch against its topic's settings.

use std::rc::Rc;

use highwater_history::ErrorCode;
use highwater_scenario::{Setting, Settings};

use crate::protocol::Batch;
use crate::runtime::Ctx;

/// The batch as the leader stores it, or why the topic's settings refuse all of it.
#[inline]
pub fn validate(ctx: &Ctx, batch: Rc<Batch>, topic: &Settings) -> Result<Rc<Batch>, ErrorCode> {
    let has_no_key = |&record| ctx.outside.key(ctx.common, record).is_none();
    if batch.records().is_empty() {
        Ok(batch)
    } else if batch.bytes > topic.number(Setting::MaxMessageBytes) {
        Err(ErrorCode::MessageTooLarge)
    } else if topic.compacts() && batch.records().iter().any(has_no_key) {
        Err(ErrorCode::InvalidRecord)
    } else if batch.bytes > topic.number(Setting::SegmentBytes) {
        Err(ErrorCode::RecordListTooLarge)
    } else if topic.dates_on_append() {
        Ok(batch.dated(ctx.now))
    } else if batch.timestamp.age_at(ctx.now) > topic.span(Setting::MessageTimestampBeforeMaxMs) {
        Err(ErrorCode::InvalidTimestamp)
    } else {
        Ok(batch)
    }
}
