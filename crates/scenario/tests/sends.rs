//! How `send` events are read, saved, and numbered among a producer's records.

use highwater_scenario::{Action, Instant, Plan, ProducerId, Scenario, Span, link};

/// `p` has the given fields, and `q` only sends by hand. Each event is a time, a producer and more.
fn scenario(fields: &str, sends: &[(&str, &str, &str)]) -> Scenario {
    let mut text = format!(
        "producers = [{{ name = 'p', topic = 't', {fields} }}, \
         {{ name = 'q', topic = 't', count = 0 }}]\n"
    );
    for (at, producer, rest) in sends {
        text += &format!(
            "[[events]]\nat = '{at}'\ndo = 'send'\ntarget = 'producer:{producer}'\n{rest}\n"
        );
    }
    Scenario::parse(&text).unwrap()
}

fn plan(fields: &str, sends: &[(&str, &str, &str)]) -> Plan {
    scenario(fields, sends).plan().unwrap()
}

fn millis(millis: u64) -> Instant {
    Instant::ZERO + Span::millis(millis)
}

#[test]
fn records_are_numbered_in_the_order_in_which_they_fall_due() {
    let plan = plan(
        "start = '1s', rate = 1, count = 3",
        &[
            ("9s", "p", ""),
            ("2s", "p", "count = 2"),
            ("2s", "q", "count = 4"),
            ("2s", "p", ""),
            ("500ms", "p", ""),
        ],
    );
    let (p, q) = (ProducerId(0), ProducerId(1));
    let sent: Vec<_> = (0..6).map_while(|event| plan.sent_by(event)).collect();
    assert_eq!(sent, [(p, 7..8), (p, 2..4), (q, 0..4), (p, 4..5), (p, 0..1)]);
    let producer = &plan.producers[0];
    let due: Vec<_> = (0..producer.records()).map(|index| producer.due(index)).collect();
    assert_eq!(due, [500, 1_000, 2_000, 2_000, 2_000, 2_000, 3_000, 9_000].map(millis));
}

#[test]
fn the_last_record_is_the_schedules_or_an_events() {
    let last = |sends| plan("rate = 1, count = 5", sends).producers[0].last_due();
    assert_eq!(last(&[]), Some(millis(4_000)));
    assert_eq!(last(&[("2s", "p", "count = 9")]), Some(millis(4_000)));
    assert_eq!(last(&[("7s", "p", "")]), Some(millis(7_000)));
    assert_eq!(plan("count = 5", &[]).producers[1].last_due(), None);
}

#[test]
fn a_record_without_a_key_takes_that_of_its_turn() {
    let sends = [("1s", "p", "count = 2"), ("1s", "p", "key = 'key-0'"), ("1s", "q", "")];
    let plan = plan("rate = 1, count = 2, keys = 4", &sends);
    let keys: Vec<_> = (0..5).map(|index| plan.producers[0].key(index)).collect();
    assert_eq!(keys, [0, 1, 2, 0, 0].map(Some));
    assert_eq!(plan.producers[1].key(0), None);
}

#[test]
fn keys_have_equal_numbers_exactly_when_their_texts_are_equal() {
    let texts =
        ["a", "key-3", "key-03", "key-+3", "3", "", "key-2000000", "key-4294967295", "ключ"];
    let lines = texts.map(|text| format!("key = '{text}'"));
    let sends = ["p", "q"].map(|name| lines.each_ref().map(|line| ("0s", name, line.as_str())));
    let plan = plan("keys = 4294967295", sends.as_flattened());
    let numbers = |producer: usize| -> Vec<u32> {
        (0..texts.len() as u32).flat_map(|index| plan.producers[producer].key(index)).collect()
    };
    assert_eq!(numbers(0), numbers(1));
    assert_eq!(numbers(0)[1], 3);
    for (key, text) in numbers(0).into_iter().zip(texts).chain([(12, "key-12")]) {
        assert_eq!(plan.key_name(key), text);
        assert_eq!(plan.key_bytes(key) as usize, text.len());
        assert!(plan.key_slot(key) < 100, "{text}");
    }
}

#[test]
fn a_send_survives_saving_and_linking() {
    let lines = ["", "count = 3\nkey = 42", "key = '007'", "key = ''", r#"key = " a\"\n""#];
    let scenario = scenario("count = 0", &lines.map(|line| ("5s", "p", line)));
    assert_eq!(scenario.events[0].action, Action::Send { count: 1, key: None, tombstone: false });
    assert_eq!(
        scenario.events[1].action,
        Action::Send { count: 3, key: Some("42".into()), tombstone: false }
    );
    assert_eq!(Scenario::parse(&scenario.to_toml()).as_ref(), Ok(&scenario));
    let fragment = link::encode(&scenario, Instant::ZERO);
    assert_eq!(link::decode(&fragment).unwrap().scenario, scenario);
}
