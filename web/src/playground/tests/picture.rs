//! What the board shows.

use highwater_audit::Count;
use highwater_replay::PinKind;
use highwater_scenario::teaching::View;
use highwater_scenario::{ConsumerId, LinkFault, Node, Partition, TopicId};

use super::*;
use crate::playground::model::direction::Direction;
use crate::playground::model::ui::Display;
use crate::playground::scene::board::Title;
use crate::playground::scene::cards::{self, card};
use crate::playground::scene::cells::{Cell, CellLook, LabelKind, Slot, Strip};
use crate::playground::scene::summary::Summary;
use crate::playground::scene::wires::WireState;

/// Those of the open partition, in every row.
fn slots(scene: &Scene) -> impl Iterator<Item = &Slot> {
    let strips = scene.main.board.rows.iter().flat_map(|row| &row.strips);
    strips.filter(|strip| strip.is_open).flat_map(|strip| &strip.slots)
}

fn shows(scene: &Scene, look: CellLook) -> bool {
    slots(scene).any(|slot| slot.cell.as_ref().is_some_and(|cell| cell.look == look))
}

fn marks(scene: &Scene, kind: LabelKind) -> bool {
    slots(scene).any(|slot| slot.label.as_ref().is_some_and(|label| label.kind == kind))
}

#[test]
fn lost_records_stay_in_view_even_when_their_broker_has_dropped_them() {
    let mut page = Page::crashed_at(8_000);
    let scene = page.scene();
    assert!(shows(&scene, CellLook::Lost) && marks(&scene, LabelKind::Lost));
    page.act(Action::Start, broker(1));
    page.seek(40_000);
    let scene = page.scene();
    assert!(shows(&scene, CellLook::Lost));
    assert!(scene.main.board.rows.iter().any(|row| matches!(row.title, Title::Lost(1..))));
}

#[test]
fn skipped_and_repeated_records_and_the_committed_mark_stay_in_view() {
    for (commit, look) in [("before", CellLook::Skipped), ("sync", CellLook::Repeated)] {
        let mut page = Page::opening();
        page.set(Owner::Cluster, "duration", "120s");
        // Starting late, it is in the middle of a long first poll when it crashes.
        page.set(CONSUMER, "start", "4500ms");
        page.set(CONSUMER, "processing", "9ms");
        page.set(CONSUMER, "commit", commit);
        page.seek(9_000);
        page.act(CRASH, Target::Consumer("billing-1".into()));
        page.seek(10_000);
        page.act(Action::Start, Target::Consumer("billing-1".into()));
        page.seek(120_000);
        let scene = page.scene();
        assert!(shows(&scene, look) && marks(&scene, LabelKind::Committed), "{commit}");
    }
}

#[test]
fn a_comparison_shows_the_price_of_syncing_every_record() {
    let lesson = include_str!("../../../../static/lessons/page-cache.toml");
    let mut page = Page::open(&Work::from_text(lesson).unwrap());
    page.send(Command::Compare(None));
    page.set(TOPIC, "flush.messages", "1");
    let outcomes = page.scene().outcomes;
    let median = outcomes.iter().find(|it| it.label == "median ack").unwrap();
    let [cached, synced] =
        median.values.each_ref().map(|it| it.trim_end_matches(" ms").parse::<u32>().unwrap());
    assert!(synced > cached, "{:?}", median.values);
}

#[test]
fn the_partition_that_opens_is_one_with_records() {
    let mut page = Page::opening();
    page.set(TOPIC, "partitions", "12");
    page.set(PRODUCER, "keys", "1");
    page.seek(10_000);
    let heading = page.scene().main.board.heading.clone().unwrap();
    assert!(heading.partition.index > 0 && heading.older.is_some(), "{heading:?}");
}

#[test]
fn both_runs_of_a_comparison_open_the_partition_that_one_of_them_harms() {
    let mut page = Page::opening();
    page.set(TOPIC, "partitions", "3");
    page.act_on_links(
        Action::Link(LinkFault::Cut),
        broker(2),
        vec![broker(1), broker(3), Target::Controller],
    );
    page.send(Command::Compare(None));
    page.set(PRODUCER, "acks", "all");
    page.seek(30_000);
    let scene = page.scene();
    let opened = [scene.baseline.unwrap(), scene.main]
        .map(|run| run.board.heading.clone().unwrap().name.clone());
    assert_eq!(opened, ["orders/1", "orders/1"]);
}

#[test]
fn a_minimum_above_the_replication_factor_is_explained() {
    let mut page = Page::opening();
    page.set(TOPIC, "min.insync.replicas", "5");
    let why = "Kafka caps 5 at the replication factor, 3.";
    assert_eq!(page.knob(TOPIC, "min.insync.replicas").reason.as_deref(), Some(why));
    let heading = page.scene().main.board.heading.clone().unwrap();
    assert!(
        heading.isr.as_ref().unwrap().ends_with("(needs 3)") && heading.remarks[0].1.ends_with(why)
    );
}

#[test]
fn a_cut_off_leader_shows_its_timer_and_then_that_it_is_deposed() {
    let (mut page, leader) = (Page::opening(), Node::Broker(BrokerId(1)));
    page.seek(20_000);
    let peers = vec![broker(2), broker(3), Target::Controller];
    page.act_on_links(Action::Link(LinkFault::Cut), broker(1), peers);
    page.seek(25_000);
    let scene = page.scene();
    assert!(card(&scene.picture, leader).timer.unwrap().text.starts_with("fenced in"));
    assert_eq!(scene.main.board.wires.iter().filter(|it| it.state == WireState::Cut).count(), 3);

    page.send(Command::Jump(Direction::Back));
    assert_eq!(page.player.playhead(), at(20_000));
    page.seek(35_000);
    let deposed = card(&page.scene().picture, leader);
    assert_eq!(
        (deposed.look, deposed.role.starts_with("deposed")),
        (cards::CardLook::Troubled, true)
    );
}

#[test]
fn a_session_that_is_over_stops_counting_down_while_the_controller_is_busy() {
    let lesson = include_str!("../../../../static/lessons/too-many-partitions.toml");
    let mut page = Page::open(&Work::from_text(lesson).unwrap());
    page.seek(10_000);
    let timer = card(&page.scene().picture, Node::Broker(BrokerId(1))).timer.unwrap();
    assert_eq!(timer.text, "session over");
}

fn lesson(name: &str) -> Page {
    let path = format!("{}/../static/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Page::open(&Work::from_text(&std::fs::read_to_string(path).unwrap()).unwrap())
}

/// The node's part of the open partition.
fn strip_of(scene: &Scene, node: Node) -> &Strip {
    let mut rows = scene.main.board.rows.iter();
    let row = rows.find(|row| matches!(&row.title, Title::Node(card) if card.node == node));
    row.unwrap().strips.iter().find(|strip| strip.is_open).unwrap()
}

fn cells(strip: &Strip) -> Vec<&Cell> {
    strip.slots.iter().filter_map(|slot| slot.cell.as_ref()).collect()
}

#[test]
fn a_partition_stays_with_a_dead_member_until_it_is_assigned_again() {
    let mut page = lesson("lessons/groups-and-commits");
    let second = Partition { topic: TopicId(0), index: 1 };
    page.send(Command::ShowPartition(Some(second)));
    for (millis, member, is_read) in
        [(12_000, 1, true), (12_700, 1, false), (17_000, 1, false), (25_000, 0, true)]
    {
        page.seek(millis);
        let scene = page.scene();
        let [own, other] =
            [member, 1 - member].map(|it| strip_of(&scene, Node::Consumer(ConsumerId(it))));
        assert!(!cells(own).is_empty() && other.slots.is_empty(), "{millis}");
        assert_eq!(own.caption.iter().all(|it| it.1 != "no reader"), is_read, "{millis}");
    }
}

#[test]
fn a_consumer_keeps_its_records_when_the_logs_lose_theirs() {
    for (how, brokers) in [(Outage::PowerOff, 1), (Outage::Wipe, 1), (Outage::PowerOff, 3)] {
        let mut page = lesson("lessons/commit-async");
        page.seek(8_000);
        (1..=brokers).for_each(|id| page.act(Action::Down(how), broker(id)));
        page.seek(8_100);
        let scene = page.scene();
        assert!(cells(strip_of(&scene, Node::Broker(BrokerId(1)))).is_empty());
        let read = cells(strip_of(&scene, Node::Consumer(ConsumerId(0))));
        for look in [CellLook::Uncommitted, CellLook::Fetched] {
            assert!(read.iter().any(|cell| cell.look == look), "{how:?} {brokers} {read:?}");
        }
    }
}

/// The last leader's log at the end of the run, on a phone and on a laptop.
fn last_logs(name: &str) -> [Vec<Cell>; 2] {
    let mut page = lesson(name);
    page.send(Command::Seek(page.state.document.main.plan.end()));
    [320, 500].map(|width| {
        page.send(Command::Resize(width));
        let scene = page.scene();
        let open = scene.picture.partition(scene.main.board.heading.as_ref().unwrap().partition);
        let leader = Node::Broker(open.unwrap().state.leader.unwrap());
        cells(strip_of(&scene, leader)).into_iter().cloned().collect()
    })
}

#[test]
fn both_copies_of_a_duplicate_stay_in_view() {
    for log in last_logs("lessons/lost-reply") {
        let copies = |of: &Cell| log.iter().filter(|cell| cell.record == of.record).count();
        assert!(log.iter().any(|cell| cell.is_duplicate && copies(cell) > 1), "{log:?}");
    }
}

#[test]
fn a_reordered_record_stays_in_view_behind_one_that_overtook_it() {
    for log in last_logs("lessons/reordering") {
        let first = log.iter().position(|cell| cell.is_reordered).unwrap();
        assert!(log[first - 1].record > log[first].record, "{log:?}");
    }
}

#[test]
fn a_second_result_of_one_input_is_marked_as_a_duplicate() {
    for name in ["lessons/exactly-once", "essay/exactly-once"] {
        for log in last_logs(name) {
            let marked = log.iter().filter(|cell| cell.is_duplicate).count();
            assert!((1..log.len()).contains(&marked), "{name} {log:?}");
        }
    }
}

#[test]
fn the_plain_picture_names_no_coordinator_and_no_rebalance() {
    let mut page = lesson("lessons/consumers-pull");
    let mut rebalances = |views: &[View]| {
        page.send(Command::Display(Display::of(views)));
        page.scene().pins.iter().any(|pin| matches!(pin.kind, PinKind::Rebalance { .. }))
    };
    assert!(rebalances(&[]) && !rebalances(&[View::Plain]));

    let mut page = lesson("lessons/groups-and-commits");
    for millis in (0..25_000).step_by(250) {
        page.seek(millis);
        for row in &page.scene().main.board.rows {
            let Title::Node(card) = &row.title else { continue };
            assert!(!card.role.contains("coordinator") && !card.role.contains("rebalanc"));
        }
    }
}

#[test]
fn the_counts_give_no_all_clear_beside_a_harm() {
    let label = |count, value| {
        let verdict = Page::opening().scene().main.summary.verdict.clone();
        let counts = vec![(Count::Sent, 9), (count, value)];
        Summary {
            verdict,
            counts,
            folded: Vec::new(),
            has_expired_early: false,
            totals: Vec::new(),
        }
        .fold_label()
    };
    assert_eq!(label(Count::Lost, 0), "No duplicates, failures or skips");
    for count in Count::HARMS.into_iter().chain([Count::Failed, Count::BeforeStart]) {
        assert_eq!(label(count, 4), "More counts", "{count:?}");
    }
}
