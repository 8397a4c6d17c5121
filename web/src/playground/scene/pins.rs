//! Where things go along the timeline: faults above it, and turning points below.

use highwater_audit::Count;
use highwater_explain::{self as explain, Tone};
use highwater_replay::{Pin, PinKind};
use highwater_scenario::{Instant, Plan};

use crate::playground::model::document::Setup;

/// From the track's ends to the middle of the thumb.
const INSET: i32 = 8;
/// The width of a fault's head.
const HEAD: i32 = 22;
/// About how wide a character of a label is.
pub const GLYPH: i32 = 7;

/// The timeline's scale.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Track {
    pub width: i32,
    pub start: Instant,
    pub end: Instant,
}

impl Track {
    fn span(&self) -> i32 {
        (self.width - 2 * INSET).max(1)
    }

    fn length(&self) -> u64 {
        (self.end - self.start).0.max(1)
    }

    fn shows(&self, at: Instant) -> bool {
        (self.start..=self.end).contains(&at)
    }

    pub fn x(&self, at: Instant) -> i32 {
        let along = at.min(self.end).0.saturating_sub(self.start.0);
        INSET + (along * self.span() as u64 / self.length()) as i32
    }

    /// A round time that is about one pixel long.
    pub fn grain(&self) -> u64 {
        const MINUTE: u64 = 60_000_000;
        let pixel = (self.length() / self.width.max(1) as u64).max(1_000);
        let on_a_clock = [60 * MINUTE, 10 * MINUTE, MINUTE].into_iter().find(|it| *it <= pixel);
        on_a_clock.unwrap_or(10_u64.pow(pixel.ilog10()))
    }

    /// Short of the very end, where an event would make the run longer under the pointer.
    pub fn time(&self, x: i32) -> Instant {
        let along =
            self.length() * (x - INSET).clamp(0, self.span() - 1) as u64 / self.span() as u64;
        Instant(self.start.0 + along / self.grain() * self.grain())
    }
}

pub struct FaultPlace {
    /// In `Scenario::events`.
    pub index: usize,
    pub x: i32,
    /// For its label.
    pub room: i32,
}

/// In the file's order: moving a pin in the document would drop the pointer and the focus.
pub fn faults(setup: &Setup, track: &Track) -> Vec<FaultPlace> {
    let events = &setup.scenario.events;
    // The plan's order is by time. One that comes too close moves aside, while it can.
    let mut by_time: Vec<(usize, i32)> = Vec::new();
    for planned in setup.plan.events.iter().filter(|it| track.shows(it.at)) {
        let index = planned.source as usize;
        let x = track.x(events[index].at);
        let free = by_time.last().map_or(x, |last| x.max(last.1 + HEAD));
        if planned.at == events[index].at && free < x + 8 * HEAD {
            by_time.push((index, free.min(track.width - INSET)));
        }
    }
    let mut places: Vec<Option<FaultPlace>> = events.iter().map(|_| None).collect();
    for (place, &(index, x)) in by_time.iter().enumerate() {
        let next = by_time.get(place + 1).map_or(track.width + HEAD, |next| next.1);
        places[index] = Some(FaultPlace { index, x, room: next - x - HEAD - 6 });
    }
    places.into_iter().flatten().collect()
}

pub struct TurningPoint {
    pub at: Instant,
    pub x: i32,
    pub tone: Tone,
    pub sign: &'static str,
    /// If there is room for it.
    pub label: Option<String>,
    pub title: String,
}

fn look(pin: &Pin) -> (Tone, &'static str, String) {
    match pin.kind {
        PinKind::Harm { count, records } => {
            (Tone::Bad, "✕", format!("{records} {}", explain::count_label(count)))
        }
        PinKind::Offline { .. } => (Tone::Warning, "!", "offline".into()),
        PinKind::Rebalance { .. } => (Tone::Neutral, "↻", "rebalance".into()),
        PinKind::Election { .. } => (Tone::Neutral, "★", "election".into()),
        PinKind::Fault { .. } => (Tone::Neutral, "!", "fault".into()),
    }
}

/// Lower is graver.
fn rank(pin: &Pin) -> usize {
    let PinKind::Harm { count, .. } = pin.kind else { return usize::MAX };
    Count::HARMS.iter().position(|harm| *harm == count).unwrap_or(usize::MAX)
}

pub fn turning_points(plan: &Plan, pins: &[Pin], track: &Track) -> Vec<TurningPoint> {
    const SIGN: i32 = 12;
    let width = |pin: &Pin| look(pin).2.len() as i32 * GLYPH + SIGN + 6;
    // Where two would overlap the graver wins, or else the earlier. A harm keeps room for its
    // label, and counts in those of its kind that fall under it.
    let mut shown: Vec<(i32, Pin)> = Vec::new();
    let pins = pins.iter().filter(|pin| track.shows(pin.at));
    for pin in pins.filter(|pin| !matches!(pin.kind, PinKind::Fault { .. })) {
        let x = track.x(pin.at);
        match shown.last_mut() {
            Some((at, last))
                if rank(last) <= rank(pin).min(Count::HARMS.len()) && x - *at <= width(last) =>
            {
                if let (
                    PinKind::Harm { count, records },
                    PinKind::Harm { count: kind, records: more },
                ) = (&mut last.kind, &pin.kind)
                    && count == kind
                {
                    *records += more;
                }
            }
            Some(last) if x - last.0 < SIGN && rank(pin) < rank(&last.1) => *last = (x, *pin),
            Some(last) if x - last.0 < SIGN => {}
            _ => shown.push((x, *pin)),
        }
    }
    let point = |(place, &(x, pin)): (usize, &(i32, Pin))| {
        let (tone, sign, label) = look(&pin);
        let next = shown.get(place + 1).map_or(track.width + HEAD, |next| next.0);
        let (what, when) = (explain::pin(plan, &pin), explain::moment(plan, pin.at));
        let title = match pin.kind {
            PinKind::Harm { records: 2.., .. } => format!("{what}, the first at {when}"),
            _ => format!("{what} at {when}"),
        };
        let label = (x + width(&pin) < next).then_some(label);
        TurningPoint { at: pin.at, x, tone, sign, label, title }
    };
    shown.iter().enumerate().map(point).collect()
}
