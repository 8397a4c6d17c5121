//! Why retention has not deleted what it seems to cover.

use highwater_history::{Fact, Offset};
use highwater_scenario::plan::Action;
use highwater_scenario::{BrokerId, Client, Config, Instant, Node, Setting, TopicId};
use highwater_sim::view::{PartitionView, Status};

use super::run_view::RunView;
use super::timer::Timer;
use super::{RECENT, Wait};
use crate::format::{number, span};
use crate::names::broker;

/// Whether the `set` event at that time changed what some topic retains.
pub(super) fn is_changed(run: &RunView, new: &Config, at: Instant) -> bool {
    let old = run.plan.events.iter().rev().find_map(|event| match &event.action {
        Action::Set(config) if event.at < at => Some(config),
        _ => None,
    });
    let old = old.unwrap_or(&run.plan.config);
    (0..run.plan.topics.len() as u16).map(TopicId).any(|topic| {
        let differs =
            |setting| old.topic(topic).number(setting) != new.topic(topic).number(setting);
        differs(Setting::RetentionMs) || differs(Setting::RetentionBytes)
    })
}

pub(super) fn undeleted(run: &RunView) -> Option<Wait> {
    run.snapshot.partitions.iter().find_map(|view| {
        let sentence = hindrance(run, view)?;
        let until = run.next(&|fact| {
            matches!(*fact, Fact::LogStartMoved { partition, .. } if partition == view.partition)
        });
        Some(Wait { sentence, until })
    })
}

fn hindrance(run: &RunView, view: &PartitionView) -> Option<String> {
    let leader = view.replicas.iter().find(|it| Some(it.broker) == view.state.leader)?;
    let (segment, settings) = run.world.oldest_segment(leader.broker, view.partition)?;
    let (age, size) =
        (Timer::of(settings, Setting::RetentionMs), settings.number(Setting::RetentionBytes));
    let is_too_old = segment.largest_timestamp.age_at(run.now) > age.length;
    let is_too_big = segment.bytes + segment.later_bytes > size;
    let due = segment.first_timestamp.reaches(age.length);
    let matters = match leader.log_start {
        Offset(0) => due < run.plan.end() || is_too_big,
        // Retention that has been seen at work needs explaining only when it is far behind.
        _ => {
            due + age.length.max(RECENT) < run.now
                || (segment.bytes + segment.later_bytes) / 2 > size
        }
    };
    if !matters || run.snapshot.status(Node::Broker(leader.broker)) != Status::Running {
        return None;
    }
    let partition = run.plan.partition_name(view.partition);
    let bytes =
        |setting: Setting| format!("`{}` ({})", setting.name(), number(settings.number(setting)));
    let by_age = is_too_old || !is_too_big;
    let limit = if by_age { age.to_string() } else { bytes(Setting::RetentionBytes) };
    let roll = Timer::of(settings, Setting::SegmentMs);
    Some(if is_too_old || segment.later_bytes >= size {
        let check = match segment.end > leader.high_watermark {
            true => "nothing above the high watermark is deleted".to_owned(),
            false => next_check(run, leader.broker),
        };
        format!("A segment of {partition} is past {limit}, but {check}.")
    } else if segment.active && by_age && run.is_written(view.partition.topic) {
        format!(
            "{limit} deletes only whole segments. {partition} has just one, and each write keeps it young until {roll} starts another."
        )
    } else if segment.active && !by_age {
        let full = bytes(Setting::SegmentBytes);
        format!(
            "{limit} deletes only whole segments. {partition} has just one, until {full} or {roll} starts another."
        )
    } else if by_age {
        format!(
            "{limit} deletes a segment only once its newest record is that old. {partition} has no such segment yet."
        )
    } else {
        format!(
            "{limit} deletes the oldest segment of {partition} only once that many bytes would be left without it."
        )
    })
}

fn next_check(run: &RunView, id: BrokerId) -> String {
    let (settings, name) = (run.config.broker(id), broker(id));
    let delay = Timer::of(settings, Setting::LogInitialTaskDelayMs);
    let started = run.last(&|fact| *fact == Fact::Started { node: Node::Broker(id) });
    if run.now < started.unwrap_or_default() + delay.length {
        // Older releases have the delay, but no setting for it.
        let is_named = run.plan.release >= Setting::LogInitialTaskDelayMs.entry(Client::Java).since;
        let delay = if is_named { delay.to_string() } else { span(delay.length) };
        return format!("{name} first looks for such segments {delay} after it starts");
    }
    let period = Timer::of(settings, Setting::LogRetentionCheckIntervalMs);
    format!("{name} looks for such segments only every {period}")
}
