//! Lag, ISR size and acknowledgement latency over the whole run, as SVG paths in a square of 1000.

use highwater_explain as explain;
use highwater_replay::Sample;
use highwater_scenario::{GroupId, Span};

use super::geometry::{WHOLE, share};
use super::input::SceneInput;

#[derive(Debug, PartialEq, Eq)]
pub struct Chart {
    pub title: &'static str,
    pub latest: String,
    pub peak: String,
    pub past: String,
    pub ahead: String,
    /// Of run A.
    pub baseline: String,
    pub playhead: i32,
}

struct Measure {
    title: &'static str,
    /// `None` leaves the line as it was.
    read: fn(&Sample) -> Option<u64>,
    show: fn(u64) -> String,
}

const MEASURES: [Measure; 3] = [
    Measure {
        title: "Consumer lag",
        read: |sample| sample.lag.iter().copied().max(),
        show: explain::number,
    },
    Measure {
        title: "Smallest ISR",
        read: |sample| Some(sample.isr.into()),
        show: explain::number,
    },
    Measure {
        title: "Ack latency",
        read: |sample| Some(sample.ack_latency?.0),
        show: |micros| explain::span(Span(micros)),
    },
];

pub fn charts(input: &SceneInput, baseline: &[Sample]) -> Vec<Chart> {
    let shown = &MEASURES[usize::from(input.picture.plan.groups.is_empty())..];
    shown.iter().map(|measure| chart(input, baseline, measure)).collect()
}

fn present(input: &SceneInput) -> Sample {
    let (picture, audit) = (input.picture, input.audit());
    let groups = (0..picture.plan.groups.len() as u16).map(GroupId);
    Sample {
        at: picture.now,
        lag: groups.map(|group| audit.lag(group)).collect(),
        isr: audit.smallest_isr(),
        ack_latency: None,
    }
}

fn chart(input: &SceneInput, baseline: &[Sample], measure: &Measure) -> Chart {
    let samples = input.timeline.series();
    let (now, end) = (input.picture.now, input.picture.plan.end());
    // The last sample may be older than what the picture beside the chart shows.
    let past = samples.partition_point(|sample| sample.at <= now);
    let samples = [&samples[..past], &[present(input)], &samples[past..]].concat();
    let peak = samples.iter().chain(baseline).filter_map(measure.read).max().unwrap_or(0);
    let line = |samples: &[Sample]| {
        let points = samples.iter().filter_map(|sample| {
            Some((share(sample.at.0, end.0), WHOLE - share((measure.read)(sample)?, peak)))
        });
        let step =
            |(place, (x, y))| if place == 0 { format!("M{x} {y}") } else { format!("H{x}V{y}") };
        points.enumerate().map(step).collect()
    };
    Chart {
        title: measure.title,
        latest: samples[..=past]
            .iter()
            .rev()
            .find_map(measure.read)
            .map_or("–".into(), measure.show),
        peak: (measure.show)(peak),
        past: line(&samples[..=past]),
        ahead: line(&samples[past..]),
        baseline: line(baseline),
        playhead: share(now.0, end.0),
    }
}
