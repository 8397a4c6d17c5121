//! Which partitions are drawn, the heading of each, and chips for the others.

use highwater_audit::Count;
use highwater_explain::{Tone, plural};
use highwater_history::RecordId;
use highwater_scenario::{Partition, Setting};
use highwater_sim::view::PartitionView;

use super::bands::Band;
use super::cells::{LabelKind, Strip};
use super::chip::Chip;
use super::input::SceneInput;
use super::lane::Lane;
use crate::playground::model::command::Command;
use crate::playground::model::knob::min_isr_remark;
use crate::playground::model::labels::broker_list;
use crate::playground::model::picture::Picture;
use crate::playground::model::ui::Ui;

/// With up to this many partitions, the end of each log is drawn beside the open one.
const MAX_LANES: usize = 3;
/// In pixels, with the space beside it. The style sheet has the same.
const CLOSED_WIDTH: usize = 102;
/// Closed lanes must leave the open one this much.
const MIN_OPEN_WIDTH: usize = 276;
/// The same in the plain picture, whose open lane has fewer marks to make room for.
const MIN_PLAIN_WIDTH: usize = 232;
const MAX_CHIPS: usize = 24;

/// The open partition's heading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub partition: Partition,
    pub name: String,
    pub health: Tone,
    /// Such as "2, 3 (needs 2)". The plain picture has none.
    pub isr: Option<String>,
    pub remarks: Vec<(Tone, String)>,
    /// For those who cannot see the picture.
    pub summary: String,
    pub older: Option<Command>,
    pub newer: Option<Command>,
    /// The records that the left and right arrow keys select.
    pub neighbours: [Option<RecordId>; 2],
    pub selected: Option<RecordId>,
}

/// What stands above one lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruler {
    Offsets(Strip),
    Closed(Chip),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chips {
    /// The user's partitions that have no lane.
    pub own: Vec<Chip>,
    /// If they are too many: how they stand, and how to see the next page of them.
    pub more: Option<(String, Command)>,
    pub internal: Vec<Chip>,
}

/// The partitions that lost a record, in the order that they did.
fn losses(input: &SceneInput) -> Vec<Partition> {
    let mut partitions = Vec::new();
    for harm in input.picture.judgement.harms.iter().filter(|harm| harm.count == Count::Lost) {
        partitions.extend(harm.place.map(|place| place.0).filter(|new| !partitions.contains(new)));
    }
    partitions
}

/// The one that the user chose, or else the selected record's, or else the most gravely harmed.
/// The runs of a comparison open the same one, so that their logs can be compared.
pub fn to_open(ui: &Ui, main: &Picture, baseline: Option<&Picture>) -> Option<Partition> {
    let selected = ui.selected_record().and_then(|record| main.judgement.fate(record)?.place);
    let harms = || [Some(main), baseline].into_iter().flatten().flat_map(|it| &it.judgement.harms);
    let harmed =
        [Count::Lost, Count::Skipped, Count::Duplicated, Count::Reordered, Count::Reprocessed]
            .map(|count| harms().filter(|harm| harm.count == count).find_map(|harm| harm.place));
    let places = selected.into_iter().chain(harmed.into_iter().flatten()).map(|place| place.0);
    let mut candidates = ui.partition.into_iter().chain(places);
    candidates.find_map(|it| main.partition(it)).or_else(|| usual(main)).map(|view| view.partition)
}

/// The first partition, unless it has stayed empty while another filled.
fn usual(picture: &Picture) -> Option<&PartitionView> {
    const FILLED: u64 = 10;
    let has =
        |view: &PartitionView, records| view.replicas.iter().any(|it| it.log_end.0 >= records);
    let first = picture.user_partitions().next()?;
    let filled = picture.user_partitions().find(|view| has(view, FILLED));
    filled.filter(|_| !has(first, 1)).or(Some(first))
}

/// `width` is that of all the lanes together, in pixels.
pub fn lanes<'a>(input: &'a SceneInput, width: usize) -> Vec<Lane<'a>> {
    let open = input.open.and_then(|it| input.picture.partition(it));
    let Some(open) = open.or_else(|| usual(input.picture)) else { return Vec::new() };
    let mut shown: Vec<_> = input.picture.user_partitions().take(MAX_LANES + 1).collect();
    let is_internal = input.picture.is_internal(open.partition);
    let least = if input.ui.display.is_plain { MIN_PLAIN_WIDTH } else { MIN_OPEN_WIDTH };
    let needed = least + shown.len().saturating_sub(1) * CLOSED_WIDTH;
    if shown.len() > MAX_LANES || width < needed || is_internal {
        shown = vec![open];
    }
    let open_width = width - (shown.len() - 1) * CLOSED_WIDTH;
    let lane = |view: &'a PartitionView| match view.partition == open.partition {
        true => Lane::new(input, view, true, open_width),
        false => Lane::new(input, view, false, CLOSED_WIDTH - 12),
    };
    shown.into_iter().map(lane).collect()
}

fn health(view: &PartitionView) -> Tone {
    let in_sync = view.state.isr.len();
    if view.state.leader.is_none() || in_sync < usize::from(view.min_isr) {
        Tone::Bad
    } else if in_sync < view.replicas.len() {
        Tone::Warning
    } else {
        Tone::Good
    }
}

/// In the plain picture, a topic that has one partition is just a log with a name.
pub fn name(input: &SceneInput, partition: Partition) -> String {
    let picture = input.picture;
    let is_whole = picture.partition(Partition { index: 1, ..partition }).is_none();
    match input.ui.display.is_plain && is_whole && !picture.is_internal(partition) {
        true => picture.plan.topic(partition.topic).name.clone(),
        false => picture.plan.partition_name(partition),
    }
}

pub fn heading(lane: &Lane) -> Heading {
    let (picture, view) = (lane.input.picture, lane.view);
    let (partition, state) = (view.partition, &view.state);
    let is_full = !lane.input.ui.display.is_plain;
    let name = name(lane.input, partition);
    let (start, end) = (lane.reference.log_start.0, lane.reference.log_end.0);
    let asked = picture.config.topic(partition.topic).number(Setting::MinInsyncReplicas);
    let out_of_reach = min_isr_remark(&picture.plan, asked, view.replicas.len() as u64);
    let eligible = (!state.elr.is_empty()).then(|| format!("ELR: {}", broker_list(&state.elr)));
    let moving = |verb, brokers: &[_]| {
        (!brokers.is_empty()).then(|| format!("{verb} {}", broker_list(brokers)))
    };
    // The line of ages has it too, and that one never wraps.
    let names_start = start > 0 && !lane.input.ui.display.shows_ages;
    let remarks = [
        (Tone::Bad, state.leader.is_none().then(|| "no leader".into())),
        (Tone::Warning, out_of_reach.map(|remark| format!("min.insync.replicas: {remark}"))),
        (Tone::Warning, eligible),
        (Tone::Warning, moving("adding", &view.adding)),
        (Tone::Warning, moving("removing", &view.removing)),
        (Tone::Neutral, lane.last_stable().map(|offset| format!("last stable offset {offset}"))),
        (Tone::Neutral, names_start.then(|| format!("log start {start}"))),
        (Tone::Neutral, Some(format!("leader epoch {}", state.leader_epoch.0))),
    ];
    let remarks = remarks.into_iter().filter_map(|(tone, text)| Some((tone, text?)));
    let tail = lane.columns.runs().last().unwrap_or_default();
    let further = tail.end + (tail.end - tail.start) / 2;
    let is_panned = lane.input.ui.pan.is_some_and(|pan| pan.0 == partition);
    // One number alone would read as a count.
    let noun = if state.isr.len() == 1 { "Broker " } else { "" };
    Heading {
        partition,
        health: health(view),
        isr: is_full.then(|| format!("{noun}{} (needs {})", broker_list(&state.isr), view.min_isr)),
        remarks: remarks.filter(|_| is_full).collect(),
        summary: format!("Logs of {name}: offsets {start} to {end}"),
        name,
        older: (tail.start > start).then_some(Command::Pan(Some((partition, tail.start)))),
        newer: is_panned.then_some(Command::Pan((further < end).then_some((partition, further)))),
        neighbours: lane.neighbours(),
        selected: lane.input.ui.selected_record(),
    }
}

pub fn ruler(lane: &Lane) -> Ruler {
    if !lane.is_open {
        return Ruler::Closed(chip(lane.input, lane.view, false));
    }
    let (mut strip, offset) = (lane.strip(|_| None), lane.high_watermark);
    if !lane.input.ui.display.is_plain {
        lane.mark(
            &mut strip,
            LabelKind::HighWatermark,
            offset,
            &format!("high watermark {offset}"),
        );
    }
    Ruler::Offsets(strip)
}

pub fn chips(input: &SceneInput, lanes: &[Lane], bands: &[Band]) -> Chips {
    let (picture, lost) = (input.picture, losses(input));
    let open = lanes.iter().find(|lane| lane.is_open).map(|lane| lane.view.partition);
    let chip = |view: &PartitionView| {
        chip_of(input, view, Some(view.partition) == open, lost.contains(&view.partition))
    };
    let internal = picture.snapshot.partitions.iter().filter(|_| !input.ui.display.is_plain);
    let internal = internal.filter(|view| picture.is_internal(view.partition)).map(chip).collect();

    let mut own: Vec<&PartitionView> = picture.user_partitions().collect();
    let is_at_hand = |view: &&PartitionView| {
        lanes.iter().any(|lane| lane.view.partition == view.partition)
            || bands.iter().any(|band| band.offers(&name(input, view.partition)))
    };
    if own.iter().all(is_at_hand) {
        return Chips { internal, ..Chips::default() };
    }
    let mut more = None;
    if own.len() > MAX_CHIPS {
        let is_well =
            |it: &&PartitionView| health(it) == Tone::Good && !lost.contains(&it.partition);
        let (well, mut listed): (Vec<_>, Vec<_>) = own.iter().partition(|it| is_well(it));
        let summary =
            format!("{}, {} in trouble", plural(own.len() as u64, "partition"), listed.len());
        listed.extend(well);
        let opened = listed.iter().position(|view: &&PartitionView| Some(view.partition) == open);
        let first = opened.unwrap_or(0) / MAX_CHIPS * MAX_CHIPS;
        let next = listed.get(first + MAX_CHIPS).unwrap_or(&listed[0]).partition;
        more = Some((summary, Command::ShowPartition(Some(next))));
        own = listed.into_iter().skip(first).take(MAX_CHIPS).collect();
    }
    Chips { own: own.into_iter().map(chip).collect(), more, internal }
}

pub fn chip(input: &SceneInput, view: &PartitionView, is_open: bool) -> Chip {
    chip_of(input, view, is_open, losses(input).contains(&view.partition))
}

fn chip_of(input: &SceneInput, view: &PartitionView, is_open: bool, has_lost: bool) -> Chip {
    let (in_sync, replicas) = (view.state.isr.len(), view.replicas.len());
    let (leader, led) = match view.state.leader {
        Some(id) => (format!("★{}", id.0), format!("Broker {} leads it", id.0)),
        None => ("no leader".into(), "It has no leader".into()),
    };
    let (cross, loss) = if has_lost { (" ✕", " It has lost records.") } else { ("", "") };
    let (state, meaning) = match input.ui.display.is_plain {
        true => (String::new(), "Show this log.".into()),
        false => (
            format!("{leader} · {in_sync}/{replicas}"),
            format!("{led}, and {in_sync} of its {replicas} replicas are in sync."),
        ),
    };
    Chip {
        name: name(input, view.partition),
        state: state + cross,
        meaning: meaning + loss,
        health: if has_lost { Tone::Bad } else { health(view) },
        is_open,
        command: Command::ShowPartition((!is_open).then_some(view.partition)),
    }
}
