//! Rolls, zones, the quorum, moves, compaction, disks and incidents, each begun from its menu.

use highwater_audit::Count;
use highwater_scenario::{Node, Partition, ProducerId, Scenario, TopicId, VoterId};

use super::*;
use crate::playground::model::event_form::{EventPart, entries};
use crate::playground::model::in_force::as_of;
use crate::playground::model::shape::Shape;
use crate::playground::model::ui::{Display, MenuOf, Selection};
use crate::playground::scene::bands::Body;
use crate::playground::scene::board::{Row, Title};
use crate::playground::scene::cards::Card;
use crate::playground::scene::cells::{Cell, CellLook, ReplicaMove};
use crate::playground::scene::menus::{self, Choices, Item};
use crate::playground::scene::pins::Track;

const ORDERS: Partition = Partition { topic: TopicId(0), index: 0 };
const CHECKOUT: MenuOf = MenuOf::Node(Node::Producer(ProducerId(0)));

fn of_broker(id: u16) -> MenuOf {
    MenuOf::Node(Node::Broker(BrokerId(id)))
}

impl Page {
    /// The opening scenario with few records, and `acks=all`.
    fn calm() -> Self {
        let mut page = Self::opening();
        page.set(PRODUCER, "rate", "5");
        page.set(PRODUCER, "acks", "all");
        page.seek(8_000);
        page
    }

    fn pick(&mut self, of: MenuOf, wanted: &str) {
        self.pick_with(of, wanted, &Choices::default());
    }

    fn pick_with(&mut self, of: MenuOf, wanted: &str, choices: &Choices) {
        let scene = self.scene();
        let items = menus::items(&of, &scene.setup.scenario, &scene.picture, 0, choices);
        let command = items.into_iter().find_map(|item| match item {
            Item::Command { label, command, .. } => (label == wanted).then_some(command),
            Item::Zone { rack, verbs, .. } => verbs
                .into_iter()
                .find(|it| format!("{} rack {rack}", it.0) == wanted)
                .map(|it| it.1),
            _ => None,
        });
        self.send(command.unwrap_or_else(|| panic!("the menu has no {wanted}")));
        assert!(self.state.ui.notice.as_ref().is_none_or(|it| it.tone != Tone::Bad), "{wanted}");
        self.assert_file_follows();
    }

    fn change(&mut self, event: usize, part: EventPart, text: &str) {
        self.send(Command::Edit(Edit::ChangeEvent(event, part, text.into())));
        self.assert_file_follows();
    }

    fn assert_file_follows(&self) {
        assert_eq!(Scenario::parse(&self.state.document.text).unwrap(), **self.state.scenario());
    }

    fn row(&mut self, id: u16) -> (Rc<Card>, Rc<Row>) {
        let rows = self.scene().main.board.rows.clone();
        let found = rows.into_iter().find_map(|row| match &row.title {
            Title::Node(card) if card.node == Node::Broker(BrokerId(id)) => {
                Some((card.clone(), row.clone()))
            }
            _ => None,
        });
        found.unwrap()
    }

    fn cells(&mut self, id: u16) -> Vec<Cell> {
        self.row(id).1.strips[0].slots.iter().filter_map(|slot| slot.cell.clone()).collect()
    }

    fn replicas(&mut self) -> Vec<u16> {
        let scene = self.scene();
        scene.picture.partition(ORDERS).unwrap().replicas.iter().map(|it| it.broker.0).collect()
    }

    fn voters(&mut self) -> (String, Vec<String>) {
        let quorum = self.scene().main.board.quorum.clone().unwrap();
        (quorum.state.clone(), quorum.voters.iter().map(|it| it.role.clone()).collect())
    }
}

const TRACK: Track = Track { width: 600, start: Instant::ZERO, end: Instant(40_000_000) };

#[test]
fn nothing_of_operations_shows_until_it_is_used() {
    let mut page = Page::opening();
    page.seek(30_000);
    let scene = page.scene();
    assert!(scene.outages.marks(&scene.setup.plan, &TRACK).is_empty());
    assert!(scene.main.summary.totals.is_empty());
    assert!(scene.main.board.quorum.is_none() && scene.main.board.bands.is_empty());
}

#[test]
fn a_roll_shows_whose_turn_it_is_and_the_run_lasts_until_its_end() {
    let mut page = Page::calm();
    page.pick(MenuOf::Operations, "Rolling restart");
    page.seek(11_000);
    assert_eq!([1, 2, 3].map(|id| page.row(id).0.has_turn), [true, false, false]);
    let band = page.scene().main.board.bands[0].clone();
    let words = "Broker 1 is down, and will be started again.";
    assert_eq!(band.body, Body::Words(vec![(Tone::Warning, words.into())]));

    page.change(0, EventPart::Down, "1 min");
    page.change(0, EventPart::Gap, "2");
    page.change(0, EventPart::Wait, "started");
    page.change(0, EventPart::Wipe, "false");
    let form = entries(page.state.scenario(), &page.state.scenario().events[0]);
    let values: Vec<_> = form.iter().map(|it| it.value.as_str()).collect();
    assert_eq!(values, ["8s", "1m", "started", "2s", "false", ""]);
    page.pick(MenuOf::Operations, "Outages");
    let list = page.scene().outage_list.unwrap();
    assert!(list.operations[0].text.starts_with("The rolling restart ran for 3."), "{list:?}");
}

#[test]
fn a_zone_is_lost_and_restored_and_its_outage_is_given() {
    for (fault, remedy) in [("Power off rack a", "Start rack a"), ("Cut off rack a", "Heal rack a")]
    {
        let mut page = Page::calm();
        page.pick(MenuOf::Operations, "Run 3 controllers");
        page.pick(MenuOf::Operations, fault);
        page.seek(25_000);
        let (_, roles) = page.voters();
        assert!(["no power", "cut off"].contains(&roles[0].as_str()), "{roles:?}");
        assert!(roles.contains(&"active".into()), "{roles:?}");
        page.pick(MenuOf::Operations, remedy);
        page.seek(39_000);
        assert_eq!(page.voters().1[0], "standby");

        page.send(Command::Inspect(Selection::Outages));
        let (scene, down) = (page.scene(), page.report().price.unavailable);
        assert!(down > Span::seconds(9));
        let length = highwater_explain::span(down);
        assert_eq!(scene.outage_list.unwrap().totals[0], ("Writes".into(), Some(length.clone())));
        assert_eq!(scene.main.summary.totals[0].value, length);
        let marks = scene.outages.marks(&scene.setup.plan, &TRACK);
        assert!(marks[0].of_writes && marks[0].title.starts_with("orders/0 took no writes for"));
        assert_eq!(marks[0].at, at(8_000));
        assert!(marks.iter().any(|mark| !mark.of_writes));
    }
}

#[test]
fn a_quorum_says_when_it_has_no_majority_and_its_address_is_no_process() {
    let mut page = Page::calm();
    page.set(Owner::Cluster, "controllers", "3");
    assert!(page.scene().main.board.sources.iter().all(|card| card.node != Node::Controller));
    page.pick(MenuOf::Node(Node::Voter(VoterId(1))), "Crash");
    assert_eq!(page.voters().0, "electing one");
    page.pick(MenuOf::Node(Node::Voter(VoterId(3))), "Pause");
    let (state, roles) = page.voters();
    assert_eq!((&*state, roles.join(", ")), ("no majority", "crashed, standby, paused".into()));
    page.seek(30_000);
    assert_eq!(page.row(2).0.timer, None, "nobody can fence it");
}

#[test]
fn what_depends_on_brokers_racks_and_controllers_gives_way_to_fewer() {
    let mut page = Page::calm();
    page.set(Owner::Cluster, "controllers", "5");
    page.send(Command::Edit(Edit::Rack(Node::Voter(VoterId(5)), "d".into())));
    assert_eq!(page.state.scenario().cluster.controller_racks, ["a", "b", "c", "a", "d"]);
    page.pick(MenuOf::Operations, "Cut off rack d");
    page.act(CRASH, Target::Voter(VoterId(4)));
    page.set(Owner::Cluster, "combined", "true");
    assert_eq!(page.state.scenario().cluster.controllers, Some(3));
    assert_eq!(page.state.scenario().events, []);

    page.pick(MenuOf::Partition(ORDERS), "Drop a replica");
    page.set(Owner::Cluster, "brokers", "1");
    assert_eq!(page.state.scenario().cluster.controllers, Some(1));
    assert_eq!(page.state.scenario().events, []);
    page.set(Owner::Cluster, "controllers", "3");
    assert!(page.notice().1.starts_with("Took the controllers out"), "{}", page.notice().1);
    page.set(Owner::Cluster, "kafka", "2.8");
    page.set(Owner::Cluster, "combined", "true");
    assert!(page.state.scenario().cluster.combined, "{}", page.notice().1);
    page.assert_file_follows();
}

#[test]
fn a_broker_is_given_a_rack_in_a_cluster_that_had_none() {
    let mut page = Page::calm();
    page.set(Owner::Cluster, "racks", "0");
    page.send(Command::Edit(Edit::Rack(Node::Broker(BrokerId(2)), "b".into())));
    let racks = [1, 2, 3].map(|id| page.row(id).0.tag.clone().unwrap().text);
    assert_eq!(racks, ["rack a", "rack b", "rack a"]);
}

#[test]
fn replicas_are_moved_added_and_dropped_during_the_run() {
    let mut page = Page::calm();
    page.set(Owner::Cluster, "brokers", "4");
    page.pick(of_broker(4), "Pause");
    let choices = Choices { replicas: Some([1, 2, 4].map(BrokerId).into()), ..Choices::default() };
    page.pick_with(MenuOf::Partition(ORDERS), "Move its replicas", &choices);
    page.seek(9_000);
    let changes = [2, 3, 4].map(|id| page.row(id).1.strips[0].change);
    assert_eq!(changes, [None, Some(ReplicaMove::Removing), Some(ReplicaMove::Adding)]);
    page.pick(of_broker(4), "Resume");
    page.seek(15_000);
    assert_eq!(page.replicas(), [1, 2, 4]);
    page.pick(MenuOf::Partition(ORDERS), "Add a replica");
    page.seek(20_000);
    assert_eq!(page.replicas(), [1, 2, 4, 3]);

    page.change(3, EventPart::Replicas, "2, 9");
    assert!(page.notice().1.contains("no broker 9"), "{}", page.notice().1);
    page.change(3, EventPart::Replicas, "2 1");
    assert_eq!(page.replicas(), [2, 1]);
}

#[test]
fn a_disk_is_filled_and_freeing_it_ends_that_event() {
    let mut page = Page::calm();
    page.pick(of_broker(2), "Fill the disk");
    page.seek(12_000);
    let card = page.row(2).0;
    assert!(card.is_down() && card.role == "disk full");
    page.pick(of_broker(2), "Free the disk");
    assert_eq!(page.state.scenario().events[0].lasts, Some(Span::seconds(4)));
    page.seek(35_000);
    assert_eq!(page.row(2).0.role, "follower, in sync");
}

#[test]
fn a_lost_zone_shows_the_clients_wait_and_strikes_out_no_record_that_survived() {
    let mut page = Page::calm();
    page.pick(MenuOf::Operations, "Power off rack a");
    page.seek(28_000);
    page.send(Command::Inspect(Selection::Outages));
    let scene = page.scene();
    let rows = scene.main.board.rows.iter().flat_map(|row| &row.strips);
    let cells = rows.flat_map(|strip| &strip.slots).filter_map(|slot| slot.cell.as_ref());
    let void: Vec<_> = cells.filter(|it| it.look == CellLook::Void).map(|it| it.record).collect();
    assert!(page.cells(2).iter().all(|cell| !void.contains(&cell.record)));
    let (name, slowest) = scene.outage_list.unwrap().totals.last().unwrap().clone();
    assert_eq!(name, "Slowest write");
    assert!(slowest.unwrap().trim_end_matches(" s").parse::<u32>().unwrap() >= 30);
}

#[test]
fn compaction_leaves_gaps_and_a_tombstone_is_marked() {
    let mut page = Page::calm();
    page.set(TOPIC, "cleanup.policy", "compact");
    page.set(TOPIC, "segment.ms", "1000");
    page.pick(CHECKOUT, "Delete a key");
    page.seek(8_500);
    assert_eq!(page.cells(1).iter().filter(|cell| cell.is_tombstone).count(), 1);
    assert!(page.scene().story.unwrap().story.why[0].contains("deletes the key key-0"));
    page.seek(39_000);
    assert!(page.cells(1).iter().any(|cell| cell.look == CellLook::Compacted));
    page.send(Command::Inspect(Selection::Outages));
    assert!(page.cells(1).iter().any(|cell| cell.is_tombstone), "it stays in view");
    let summary = page.scene().main.summary;
    assert!(summary.counts.iter().any(|it| it.0 == Count::Compacted && it.1 > 0));
    assert_eq!(summary.fold_label(), "No duplicates, failures or skips");

    page.set(PRODUCER, "keys", "0");
    assert!(page.knob(TOPIC, "cleanup.policy").reason.unwrap().contains("give checkout some keys"));
    assert!(page.scene().main.summary.verdict.detail.contains("no key"));

    let Shape::Slider(ratio) = page.knob(TOPIC, "min.cleanable.dirty.ratio").shape else {
        panic!()
    };
    for stop in ratio.stops() {
        page.set(TOPIC, "min.cleanable.dirty.ratio", &ratio.write(stop));
        assert_eq!(ratio.number(&page.knob(TOPIC, "min.cleanable.dirty.ratio").value), Some(stop));
    }
}

#[test]
fn ages_go_by_timestamps_and_early_expiry_is_a_harm() {
    let mut page = Page::calm();
    page.send(Command::Display(Display { shows_ages: true, ..Display::default() }));
    page.set(PRODUCER, "timestamp_age", "30d");
    page.set(Owner::Cluster, "log.retention.check.interval.ms", "1000");
    assert!(page.cells(1).iter().all(|it| it.is_overdue && it.note.as_deref() == Some("30.0 d")));
    page.seek(39_000);
    assert!(page.scene().main.summary.is_harm(Count::Expired));
    page.set(TOPIC, "message.timestamp.type", "LogAppendTime");
    assert!(page.cells(1).iter().all(|cell| !cell.is_overdue));
    assert!(!page.scene().main.summary.is_harm(Count::Expired));
}

#[test]
fn an_incident_is_retold_with_a_spike_a_note_and_clock_times() {
    let mut page = Page::calm();
    let choices = Choices { lasts: Some(Span::seconds(5)), ..Choices::default() };
    page.pick_with(CHECKOUT, "Spike", &choices);
    page.set(Owner::Cluster, "starts_at", "14:02:00");
    page.change(0, EventPart::At, "14:02:10");
    page.change(0, EventPart::Note, "<b>Sale</b> begins");
    let rate =
        |millis| as_of(&page.state.document.main, at(millis), None).producers[0].rate.to_string();
    assert_eq!([9_000, 12_000, 15_000].map(rate), ["5", "25", "5"]);
    page.seek(12_000);
    page.send(Command::Inspect(Selection::Events));
    let log = page.scene().events.unwrap();
    assert_eq!(log.lines.iter().filter(|it| it.text.contains("<b>Sale</b> begins")).count(), 1);

    page.change(0, EventPart::At, "14:01:00");
    assert!(page.notice().1.contains("before the run starts"), "{}", page.notice().1);
    page.set(Owner::Cluster, "starts_at", "");
    page.assert_file_follows();
    assert_eq!(page.state.scenario().events[0].at, at(10_000));
}

#[test]
fn many_outages_make_few_marks_and_a_list_that_says_what_it_leaves_out() {
    let mut page = Page::calm();
    page.set(TOPIC, "partitions", "300");
    page.pick(of_broker(1), "Crash");
    page.send(Command::Inspect(Selection::Outages));
    page.seek(40_000);
    let (scene, outages) = (page.scene(), page.report().outages.len());
    let marks = scene.outages.marks(&scene.setup.plan, &TRACK);
    assert!(outages >= 200 && marks.len() < 10, "{outages} in {}", marks.len());
    assert!(marks.iter().all(|mark| mark.x.len() >= 4));
    let list = scene.outage_list.unwrap();
    assert_eq!(list.outages.len(), 40);
    assert!(list.omitted.as_ref().unwrap().contains("the 40 longest"));
}
