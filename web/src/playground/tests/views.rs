//! The views that bring out keys, disks, commits and ages, and the plain one that leaves things out.
//! The scenarios are these tests' own, so that a lesson can change without them.

use highwater_scenario::LinkFault;
use highwater_scenario::teaching::View;

use super::*;
use crate::playground::model::ui::Display;
use crate::playground::scene::Motion;
use crate::playground::scene::bands::{Band, Body};
use crate::playground::scene::board::{Board, Title};
use crate::playground::scene::cells::{Cell, CellLook, Medium};

const PHONE: i32 = 320;
const DAY: u64 = 86_400_000;

/// `cluster` and `rest` are lines of a file. The latter go on from the producer's table.
fn open(views: &[View], cluster: &str, rest: &str) -> Page {
    let text = format!(
        "version = 1\nkafka = '3.9'\nduration = '40s'\n[cluster]\nbrokers = 3\n{cluster}\n\
         [[topics]]\nname = 'orders'\npartitions = 1\nreplication_factor = 3\n\
         [[consumers]]\nname = 'billing-1'\ntopic = 'orders'\ncommit = 'sync'\n\
         config = {{ 'group.id' = 'billing', 'auto.offset.reset' = 'earliest' }}\n\
         [[producers]]\nname = 'checkout'\ntopic = 'orders'\nrate = 5\n{rest}"
    );
    show(&text, views)
}

fn show(text: &str, views: &[View]) -> Page {
    let mut page = Page::open(&Work::from_text(text).unwrap());
    page.send(Command::Display(Display::of(views)));
    page.send(Command::Resize(PHONE));
    page
}

fn board_at(page: &mut Page, millis: u64) -> Rc<Board> {
    page.seek(millis);
    page.scene().main.board
}

fn band(board: &Board) -> &Band {
    assert_eq!(board.bands.len(), 1);
    &board.bands[0]
}

/// Of the open partition, with their offsets.
fn cells(board: &Board, row: usize) -> Vec<(u64, &Cell)> {
    let slots = board.rows[row].strips.iter().filter(|it| it.is_open).flat_map(|it| &it.slots);
    slots.filter_map(|slot| slot.offset.zip(slot.cell.as_ref())).collect()
}

fn homes(board: &Board) -> Vec<String> {
    let Body::Keys(homes) = &band(board).body else { panic!("{:?}", board.bands) };
    let key = |it: &Cell| {
        format!(" {}{}", it.text, it.note.as_ref().map_or("".into(), |it| format!(" ({it})")))
    };
    homes
        .iter()
        .map(|(chip, keys)| format!("{}:{}", chip.name, String::from_iter(keys.iter().map(key))))
        .collect()
}

#[test]
fn a_key_is_seen_to_move_with_only_one_lane() {
    let rest = "count = 150\nkeys = 4\nconfig = { 'metadata.max.age.ms' = 2000 }\n\
        [[events]]\nat = '10s'\ndo = 'add_partitions'\ntarget = 'topic:orders'\nto = 2";
    let mut page = open(&[View::Keys], "", rest);
    let before = board_at(&mut page, 9_000);
    assert_eq!(homes(&before), ["orders/0: key-0 key-1 key-2 key-3"]);
    assert!(!cells(&before, 0).is_empty());
    for (offset, cell) in cells(&before, 0) {
        assert_eq!(cell.note, Some(format!("key-{}", offset % 4)));
    }
    // The producer has yet to hear of the new partition.
    assert_eq!(homes(&board_at(&mut page, 10_050)), [&homes(&before)[0], "orders/1:"]);
    let after = board_at(&mut page, 20_000);
    assert_eq!(homes(&after), ["orders/0: key-1 key-2", "orders/1: key-0 (was /0) key-3 (was /0)"]);
    assert_eq!(after.rulers.len(), 1);
    assert!(after.chips.own.is_empty(), "a row of chips would make the picture taller");
}

#[test]
fn the_keys_that_are_left_out_or_missing_are_mentioned() {
    for (keys, remark) in [(20, "8 of 20 keys"), (0, "no record has a key")] {
        let board =
            board_at(&mut open(&[View::Keys], "", &format!("count = 50\nkeys = {keys}")), 9_000);
        assert_eq!(band(&board).remark.as_ref().unwrap().1, remark);
    }
}

#[test]
fn what_is_marked_as_cached_is_what_a_loss_of_power_takes() {
    let mut page = open(&[View::Disk], "", "count = 190");
    let board = board_at(&mut page, 35_100);
    let log = cells(&board, 0);
    let is = |cell: &Cell, medium, word| {
        cell.medium == Some(medium) && cell.note.as_deref() == Some(word)
    };
    let first_cached = log.iter().find(|it| is(it.1, Medium::PageCache, "cache")).unwrap().0;
    assert!(log.iter().any(|it| it.0 + 1 == first_cached && is(it.1, Medium::Disk, "disk")));
    let (end, words) = (log.last().unwrap().0 + 1, |board: &Board| match &band(board).body {
        Body::Words(words) => words[0].1.clone(),
        other => panic!("{other:?}"),
    });
    assert_eq!(words(&board), format!("Broker 1: {} of {end}", end - first_cached));

    page.act(Action::Down(Outage::PowerOff), broker(1));
    assert_eq!(words(&board_at(&mut page, 35_200)), format!("Broker 1: 0 of {first_cached}"));
}

#[test]
fn the_latest_commit_is_the_one_that_the_consumers_row_marks() {
    let mut page = open(&[View::Commits], "", "count = 26");
    let board = board_at(&mut page, 15_000);
    let Body::Records(commits) = &band(&board).body else { panic!("{:?}", board.bands) };
    assert_eq!(commits[0].text, "billing: orders/0 → 26");
    assert!(commits.len() > 1 && commits[1].text != commits[0].text);
    let mut labels = board.rows[3].strips[0].slots.iter().flat_map(|slot| &slot.label);
    assert!(labels.any(|label| label.text == "committed 26"));

    page.send(board.chips.internal[0].command.clone());
    let opened = page.scene().main.board;
    let (_, last) = *cells(&opened, 0).last().unwrap();
    assert_eq!((last.note.as_deref(), last.text.as_str()), (Some("billing"), "orders/0 → 26"));
}

#[test]
fn the_commits_say_who_holds_them_and_whether_they_can_be_reached() {
    let stories = [
        (
            1,
            CRASH,
            [
                "only on Broker 1: available",
                "only on Broker 1: unavailable",
                "only on Broker 1: unavailable",
            ],
        ),
        (
            3,
            CRASH,
            [
                "on brokers 1, 2, 3: available",
                "on brokers 1, 2, 3: unavailable",
                "on brokers 2, 3: available",
            ],
        ),
        (
            3,
            Action::Link(LinkFault::Cut),
            [
                "on brokers 1, 2, 3: available",
                "on brokers 1, 2, 3: cut off",
                "on brokers 2, 3: available",
            ],
        ),
    ];
    for (replicas, fault, expected) in stories {
        let cluster = format!("config = {{ 'offsets.topic.replication.factor' = {replicas} }}");
        let mut page = open(&[View::Commits], &cluster, "count = 100");
        page.seek(10_000);
        page.act(fault, Target::Coordinator { group: "billing".into() });
        let remark = |millis| band(&board_at(&mut page, millis)).remark.clone().unwrap().1;
        assert_eq!([9_000, 10_500, 30_000].map(remark), expected);
    }
}

#[test]
fn eight_days_pass_against_a_retention_of_seven() {
    let mut page = show(include_str!("week.toml"), &[View::Ages]);
    let gauge = |board: &Board| match &band(board).body {
        Body::Gauge { value, limit, label } => (value > limit, label.clone()),
        other => panic!("{other:?}"),
    };
    let young = board_at(&mut page, 6 * DAY + DAY / 2 + 60_000);
    assert_eq!(band(&young).title, "Log start 0");
    assert_eq!(band(&young).remark, Some((Tone::Neutral, "the oldest record is 6.5 d old".into())));
    assert_eq!(gauge(&young), (false, "retention.ms: 7 days".into()));
    assert!(cells(&young, 0).iter().all(|it| !it.1.is_overdue));

    // Its segment also holds younger records, so the first outlives the limit.
    let old = board_at(&mut page, 7 * DAY + DAY / 10 + 60_000);
    let (offset, first) = cells(&old, 0)[0];
    assert_eq!((offset, first.note.as_deref(), first.is_overdue), (0, Some("7.1 d"), true));
    assert!(gauge(&old).0);

    let trimmed = board_at(&mut page, 8 * DAY + DAY / 2);
    let start = page.scene().picture.user_partitions().next().unwrap().replicas[0].log_start.0;
    assert!(start > 0);
    assert_eq!(band(&trimmed).title, format!("Log start {start}"));
    let look = |offset| cells(&trimmed, 0).iter().find(|it| it.0 == offset).unwrap().1.look;
    assert_eq!([look(start - 1), look(start)], [CellLook::Deleted, CellLook::Stored(0)]);
}

#[test]
fn each_view_has_its_line_from_the_first_moment() {
    let mut page = open(&[View::Keys, View::Disk, View::Commits, View::Ages], "", "count = 20");
    assert_eq!([0, 500, 40_000].map(|millis| board_at(&mut page, millis).bands.len()), [4; 3]);
}

/// All that the board has in words, with the names of the messages on its wires.
fn words(page: &mut Page) -> String {
    let board = page.scene().main.board;
    let cards = board.rows.iter().filter_map(|row| match &row.title {
        Title::Node(card) => Some(card),
        _ => None,
    });
    let cards = cards
        .chain(&board.sources)
        .map(|it| format!("{} {} {} {:?} {:?}", it.title, it.role, it.detail, it.timer, it.tag));
    let strips = board.rows.iter().flat_map(|row| &row.strips).map(|strip| {
        let marks: Vec<_> = strip.slots.iter().map(|slot| (slot.line, &slot.label)).collect();
        format!("{marks:?} {:?}", strip.caption)
    });
    let heading =
        board.heading.iter().map(|it| format!("{} {:?} {:?}", it.name, it.isr, it.remarks));
    let names = board.wires.iter().map(|it| it.name.clone());
    let names = names.chain(board.chips.internal.iter().map(|it| it.name.clone()));
    let motion = Motion::of(&page.player, &page.state);
    let messages = motion.main.iter().map(|it| it.name.to_owned());
    let all = cards.chain(strips).chain(heading).chain(names).chain(messages);
    (all.collect::<Vec<_>>().join("\n") + &format!("{:?}", board.rulers)).to_lowercase()
}

#[test]
fn the_plain_picture_uses_nothing_that_has_not_been_taught() {
    let untaught = [
        "controller",
        "leader",
        "follower",
        "sync",
        "needs",
        "watermark",
        "epoch",
        "acks",
        "flight",
        "group",
        "commit",
        "poll",
        "heartbeat",
        "__consumer_offsets",
        "orders/0",
    ];
    let seen = |views: &[View]| {
        let mut page = open(views, "latency = '60ms'", "count = 26");
        let moments = (0..12_000).step_by(50).map(|millis| {
            page.seek(millis);
            words(&mut page)
        });
        moments.collect::<String>()
    };
    let (full, plain) = (seen(&[]), seen(&[View::Plain]));
    for word in untaught {
        assert!(full.contains(word) && !plain.contains(word), "{word}");
    }
    for words in ["writes to orders", "stores orders", "reads orders", "next offset 26"] {
        assert!(plain.contains(words), "{words}");
    }
    assert!(seen(&[View::Plain, View::Commits]).contains("committed 26"));
}

#[test]
fn a_chart_says_what_the_picture_beside_it_shows() {
    let cluster = "zookeeper = true\nconfig = { 'zookeeper.session.timeout.ms' = 6000 }";
    let rest = "count = 75\n[[events]]\nat = '3100ms'\ndo = 'crash'\ntarget = 'broker:1'";
    let mut page = open(&[], cluster, rest);
    page.set(TOPIC, "partitions", "30");
    // The samples of so long a run are a second apart.
    page.set(Owner::Cluster, "duration", "300s");
    page.send(Command::Display(Display { shows_charts: true, ..Display::default() }));
    let mut sizes = Vec::new();
    for millis in (6_000..11_000).step_by(10) {
        page.seek(millis);
        let scene = page.scene();
        let isr = scene.picture.user_partitions().map(|it| it.state.isr.len()).min().unwrap();
        let charts = scene.charts.unwrap();
        let chart = charts.iter().find(|it| it.title == "Smallest ISR").unwrap();
        assert_eq!(chart.latest, isr.to_string(), "at {millis} ms");
        sizes.push(isr);
    }
    sizes.dedup();
    assert_eq!(sizes, [3, 2]);
}
