//! The picture of one run: each broker's card with its log beside it, and the consumers below.

use std::rc::Rc;

use highwater_audit::Count;
use highwater_history::{RecordId, RecordSource};
use highwater_scenario::{BrokerId, ConsumerId, Node};

use super::bands::{Band, bands};
use super::cards::{Card, card};
use super::cells::{Cell, CellLook, Strip};
use super::group_strip;
use super::input::SceneInput;
use super::lane::Lane;
use super::partitions::{self, Chips, Heading, Ruler};
use super::plain;
use super::quorum::{Quorum, quorum};
use super::wires::{Wire, wires};
use crate::playground::model::picture::Picture;

/// With more than these, only those with a part in the partitions on show get a row.
const MAX_BROKER_ROWS: usize = 5;
const MAX_CONSUMER_ROWS: usize = 2;
/// Further producers are tiles.
const MAX_PRODUCER_CARDS: usize = 2;
/// What a window 1280 px wide leaves for the logs. It serves until they have been measured.
const USUAL_LOG_WIDTH: i32 = 560;

#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    /// In place of the controller's card, where there are several.
    pub quorum: Option<Rc<Quorum>>,
    /// The controller and the producers.
    pub sources: Vec<Rc<Card>>,
    /// `None` until a topic exists.
    pub heading: Option<Rc<Heading>>,
    pub rulers: Rc<Vec<Ruler>>,
    pub rows: Vec<Rc<Row>>,
    pub bands: Vec<Rc<Band>>,
    /// The nodes that have no row.
    pub tiles: Vec<Rc<Card>>,
    pub chips: Rc<Chips>,
    pub wires: Rc<Vec<Wire>>,
    /// It has little in it, so the page may draw it larger.
    pub is_plain: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    pub title: Title,
    /// One for each lane.
    pub strips: Vec<Strip>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Title {
    Node(Rc<Card>),
    /// This many acknowledged records that no broker's row shows whole.
    Lost(usize),
    /// With `acks=0` a record can be lost without ever having had an offset.
    NeverStored(usize),
    /// Records that were cut from a log before they were acknowledged.
    CutAway,
}

pub fn board(input: &SceneInput, earlier: Option<&Picture>) -> Board {
    let (picture, plan) = (input.picture, &input.picture.plan);
    let width = input.ui.log_width.unwrap_or(USUAL_LOG_WIDTH).max(0) as usize;
    let lanes = partitions::lanes(input, width);
    let open = lanes.iter().find(|lane| lane.is_open);
    let (mut sources, mut rows, mut tiles) = (Vec::new(), Vec::new(), Vec::new());
    let is_plain = input.ui.display.is_plain;
    let is_shown = |node: &Node| !is_plain || *node != Node::Controller;
    for node in plan.processes().filter(is_shown) {
        let card = card(picture, node);
        let card = Rc::new(if is_plain { plain::card(input, card) } else { card });
        let (strips, is_crowded) = match node {
            Node::Producer(id) if id.index() >= MAX_PRODUCER_CARDS => (Vec::new(), true),
            Node::Voter(_) => continue,
            Node::Controller | Node::Producer(_) => {
                sources.push(card);
                continue;
            }
            Node::Broker(id) => (logs(&lanes, id), usize::from(plan.brokers) > MAX_BROKER_ROWS),
            Node::Consumer(id) => (readings(&lanes, id), plan.consumers.len() > MAX_CONSUMER_ROWS),
        };
        match is_crowded && strips.iter().all(|strip| strip.slots.is_empty()) {
            true => tiles.push(card),
            false => rows.push(Row { title: Title::Node(card), strips }),
        }
        if node == Node::Broker(BrokerId(plan.brokers)) {
            rows.extend(open.into_iter().flat_map(|open| losses(&lanes, open)));
        }
    }
    let bands = open.map(bands).unwrap_or_default();
    let mut wires = wires(picture, earlier);
    wires.retain(|wire| is_shown(&wire.ends.0) && is_shown(&wire.ends.1));
    Board {
        quorum: quorum(picture).filter(|_| !is_plain).map(Rc::new),
        sources,
        heading: open.map(|lane| Rc::new(partitions::heading(lane))),
        rulers: Rc::new(lanes.iter().map(partitions::ruler).collect()),
        rows: rows.into_iter().map(Rc::new).collect(),
        tiles,
        chips: Rc::new(partitions::chips(input, &lanes, &bands)),
        bands: bands.into_iter().map(Rc::new).collect(),
        wires: Rc::new(wires),
        is_plain,
    }
}

fn logs(lanes: &[Lane], broker: BrokerId) -> Vec<Strip> {
    let has_stars = |lane: &Lane| lanes.len() > 1 && !lane.input.ui.display.is_plain;
    let leads = |lane: &Lane| has_stars(lane) && lane.view.state.leader == Some(broker);
    lanes.iter().map(|lane| Strip { leads: leads(lane), ..lane.replica(broker) }).collect()
}

fn readings(lanes: &[Lane], member: ConsumerId) -> Vec<Strip> {
    let strip = |lane: &Lane| match lane.groups.iter().find(|group| group.member == member) {
        Some(group) => group_strip::strip(group, lane),
        None => Strip { is_open: lane.is_open, ..Strip::default() },
    };
    lanes.iter().map(strip).collect()
}

/// Rows for the records of the open partition that the leader's log lacks.
fn losses(lanes: &[Lane], open: &Lane) -> Vec<Row> {
    let row = |title, strip: Strip| {
        let strips =
            lanes.iter().map(|it| if it.is_open { strip.clone() } else { Strip::default() });
        Row { title, strips: strips.collect() }
    };
    let gone = open.gone().map(|(lost, strip)| match lost {
        0 => row(Title::CutAway, strip),
        _ => row(Title::Lost(lost), strip),
    });
    let unstored = never_stored(open);
    let never = (!unstored.is_empty()).then(|| {
        let mut strip = open.strip(|_| None);
        for (slot, record) in strip.slots.iter_mut().zip(&unstored) {
            slot.cell = Some(Cell::of_record(open.input, *record, CellLook::Lost));
        }
        row(Title::NeverStored(unstored.len()), strip)
    });
    gone.into_iter().chain(never).collect()
}

fn never_stored(lane: &Lane) -> Vec<RecordId> {
    let Picture { plan, judgement, .. } = lane.input.picture;
    let topic_of = |record: &RecordId| match record.source {
        RecordSource::Producer(id) => Some(plan.producers[id.index()].topic),
        RecordSource::Consumer(id) => plan.consumers[id.index()].output,
    };
    let harms = judgement.harms.iter().filter(|it| it.count == Count::Lost && it.place.is_none());
    let records = harms.map(|harm| harm.record);
    records.filter(|record| topic_of(record) == Some(lane.view.partition.topic)).collect()
}
