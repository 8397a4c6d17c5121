//! The verdict leads with the worst thing that happened, and blames only what is at fault.

use std::rc::Rc;

use highwater_audit::Judgement;
use highwater_explain::{Tone, Verdict, verdict};
use highwater_replay::Run;
use highwater_scenario::{Instant, Scenario};

const TOPIC: &str = "topics = [{ name = 't', replication_factor = 3 }]";
/// The group's coordinator is Broker 1 and nobody else, and the topic does not depend on it.
const LONE_COORDINATOR: &str = "topics = [{ name = 't', assignment = [[2]] }]
    cluster.config.offsets.topic = { replication.factor = 1, num.partitions = 1 }";
const EARLIEST: &str = "config.group.id = 'g', config.auto.offset.reset = 'earliest'";

/// `producer` and `consumer` are further fields. Each event is a time, an action and a target, and
/// then any further fields.
fn scenario(cluster: &str, producer: &str, consumer: &str, events: &[&str]) -> String {
    let more = |fields: &str| if fields.is_empty() { String::new() } else { format!(", {fields}") };
    let event = |text: &&str| {
        let words: Vec<_> = text.splitn(4, ' ').collect();
        let rest = more(words.get(3).unwrap_or(&""));
        format!("{{ at = '{}', do = '{}', target = '{}'{rest} }}", words[0], words[1], words[2])
    };
    let events = events.iter().map(event).collect::<Vec<_>>().join(", ");
    format!(
        "{cluster}\nevents = [{events}]
        producers = [{{ name = 'p', topic = 't'{} }}]
        consumers = [{{ name = 'c', topic = 't', {EARLIEST}{} }}]",
        more(producer),
        more(consumer)
    )
}

/// The run as it stands every half second, up to its end.
fn moments(text: &str) -> Vec<(Verdict, Judgement)> {
    let plan = Rc::new(Scenario::parse(text).unwrap().plan().unwrap());
    let mut run = Run::new(plan.clone());
    let judge = |micros| {
        assert!(run.advance(Instant(micros), &mut { u64::MAX }));
        let judgement = run.judge();
        (verdict(&plan, &judgement), judgement)
    };
    (500_000..=plan.end().0).step_by(500_000).map(judge).collect()
}

/// The verdict at the end, which must not be good news.
#[track_caller]
fn said(text: &str) -> String {
    let plan = Rc::new(Scenario::parse(text).unwrap().plan().unwrap());
    let verdict = verdict(&plan, &Run::complete(plan.clone()).unwrap().judge());
    assert_ne!(verdict.tone, Tone::Good, "{verdict:?}");
    format!("{} {}", verdict.headline, verdict.detail)
}

#[test]
fn a_stuck_group_leads_and_its_consumer_is_named() {
    let retrying = "commit = 'sync', on_error = 'retry', processing = '50ms'";
    for (consumer, fault, reason) in [
        ("", "20s crash consumer:c", "c is down. No live member of the group holds the partition."),
        ("", "20s stop consumer:c", "c has shut down. No live member"),
        ("", "20s poison consumer:c", "c has exited, because its handler threw. No live member"),
        ("", "20s pause consumer:c", "c is frozen."),
        ("commit = 'none'", "20s pause consumer:c", "c is frozen."),
        ("", "20s cut consumer:c", "c is cut off from the partition's leader."),
        (retrying, "20s poison consumer:c", "The handler of c throws, and it gets no further."),
    ] {
        let text = said(&scenario(TOPIC, "", consumer, &[fault]));
        let words = format!("Group g is stuck, with 400 records waiting. {reason}");
        assert!(text.starts_with(&words), "{text}");
    }
    let no_reset = said(&scenario(TOPIC, "", "", &[]).replace("earliest", "none"));
    assert!(no_reset.contains("c has exited after NoOffsetForPartitionException."), "{no_reset}");
}

fn with_second_member(text: &str) -> String {
    let second = format!("consumers = [{{ name = 'd', topic = 't', {EARLIEST} }}, ");
    text.replace("consumers = [", &second)
}

#[test]
fn a_group_that_reads_some_partitions_is_stuck_only_on_the_others() {
    let topic = TOPIC.replace("replication", "partitions = 4, replication");
    let text = scenario(&topic, "keys = 16", "", &["30s crash consumer:c"]);
    let text = said(&with_second_member(&text));
    assert!(text.starts_with("Group g is stuck on 2 of 4 partitions, with "), "{text}");
}

#[test]
fn no_moment_is_good_news_once_a_group_has_stopped() {
    let dead = scenario(TOPIC, "count = 99", "", &["1s crash consumer:c"]);
    let lesson = include_str!("../../../static/lessons/offsets-topic.toml");
    for (text, from, headline) in [
        (&dead[..], 1_000_000, "Group g is stuck, with 99 records waiting."),
        (lesson, 8_100_000, "Group billing is stuck, with 69 records waiting."),
    ] {
        let moments = moments(text);
        for (verdict, judgement) in moments.iter().filter(|it| it.1.at > Instant(from)) {
            assert_eq!(verdict.tone, Tone::Warning, "{:?}: {verdict:?}", judgement.at);
        }
        assert_eq!(moments.last().unwrap().0.headline, headline);
    }
}

#[test]
fn no_moment_of_a_healthy_run_is_bad_news() {
    for (producer, consumer) in [
        ("", ""),
        ("rate = 100", ""),
        ("rate = '1/20s'", "commit = 'sync', processing = '8s'"),
        ("config.linger.ms = 8000", "client = 'librdkafka'"),
        ("config.transactional.id = 'x', transaction_records = 200", "commit = 'async'"),
    ] {
        let alone = scenario(TOPIC, producer, consumer, &[]);
        let together = with_second_member(&alone).replace("librdkafka", "java");
        for (verdict, judgement) in moments(&alone).into_iter().chain(moments(&together)) {
            let is_calm = matches!(verdict.tone, Tone::Good | Tone::Neutral);
            assert!(is_calm, "{producer}, {:?}: {verdict:?}", judgement.at);
        }
    }
}

#[test]
fn a_group_that_works_or_has_no_work_is_never_called_stuck() {
    let brief = "8s crash coordinator:g for = '12s'";
    let wiped = "40s wipe coordinator:g for = '1s'";
    for (text, words) in [
        (
            scenario(TOPIC, "count = 15", "commit = 'sync'", &[]).replace("earliest", "latest"),
            "Group g missed the first 15 records. It had no committed offset",
        ),
        (
            scenario(LONE_COORDINATOR, "count = 100", "commit = 'async'", &[brief]),
            "The commits of group g are 20 records behind. The member that holds the partition \
             has read on, but its last commit failed.",
        ),
        (
            scenario(LONE_COORDINATOR, "", "", &["20s crash coordinator:g"]),
            "Group g cannot commit.",
        ),
        (
            scenario(LONE_COORDINATOR, "", "processing = '80ms'", &[wiped]),
            "Processing was repeated",
        ),
        (
            scenario(TOPIC, "count = 70", "", &["8s crash consumer:c"]),
            "The commits of group g are 70 records behind. c is down.",
        ),
        (scenario(TOPIC, "", "start = '90s'", &[]), "Group g has not started."),
        (
            scenario(TOPIC, "", "start = '58s'", &[]),
            "Group g is held up, with 600 records waiting.",
        ),
    ] {
        let last = said(&text);
        assert!(last.starts_with(words), "{last}");
        for (verdict, judgement) in moments(&text) {
            let mut behind = judgement.report.groups[0].behind.iter();
            let is_blamed = behind.any(|it| it.0.id() == "no_progress");
            assert!(!is_blamed && !verdict.headline.contains("stuck"), "{words}: {verdict:?}");
        }
    }
}

#[test]
fn many_failed_writes_go_before_a_few_lesser_harms() {
    let impatient = "config.delivery.timeout.ms = 6000, config.request.timeout.ms = 3000";
    let unheard = "10s drop_replies broker:1 peers = ['producer:p'], for = '3s'";
    let text = said(&scenario(TOPIC, impatient, "", &[unheard, "11s cut producer:p for = '35s'"]));
    assert!(text.starts_with("310 writes failed."), "{text}");
    assert!(text.contains("5 records failed, yet are in the log."), "{text}");

    let repeating = format!("{impatient}, config.enable.idempotence = false");
    let unheard = unheard.replace("'3s'", "'4s'");
    let text =
        said(&scenario(TOPIC, &repeating, "", &[&unheard, "20s cut producer:p for = '30s'"]));
    let (failed, duplicates) = (text.find("writes failed."), text.find("duplicate"));
    assert!(failed.is_some() && failed < duplicates, "{text}");
}

#[test]
fn a_producer_that_gets_nothing_through_is_not_good_news() {
    let twin =
        "producers = [{ name = 'q', topic = 't', start = '20s', config.transactional.id = 'x' }, ";
    for (text, words) in [
        (TOPIC.to_owned(), "Nothing has been sent yet. There is no producer."),
        (
            scenario(TOPIC, "", "", &["0s crash producer:p"]),
            "Nothing has been sent yet. p is down.",
        ),
        (
            scenario(TOPIC, "start = '90s'", "", &[]),
            "Nothing has been sent yet. p has not started.",
        ),
        (scenario(TOPIC, "", "", &["10s slow producer:p by = '8s'"]), "125 writes are overdue."),
        (
            scenario(
                TOPIC,
                "config.transactional.id = 'x'",
                "config.isolation.level = 'read_committed'",
                &[],
            )
            .replace("producers = [", twin),
            "p has stopped sending. It cannot go on after",
        ),
        (
            scenario("cluster.brokers = 1", "config.transactional.id = 'x'", "", &[]).replace(
                "events",
                "cluster.config.transaction.state.log.replication.factor = 3\nevents",
            ),
            "p cannot write without its coordinator. __transaction_state cannot be created",
        ),
    ] {
        let text = said(&text);
        assert!(text.starts_with(words), "{text}");
    }
}

#[test]
fn a_cause_is_credited_only_with_its_own_records() {
    let deposed = "10s cut broker:1 peers = ['broker:2', 'broker:3', 'controller'], for = '15s'";
    let crashed = "35s crash leader:t/0 for = '10s'";
    let text = said(&scenario(TOPIC, "config.acks = 0", "", &[deposed, crashed]));
    // The cut takes 150, and more until Broker 1 hears that it is deposed. The crash takes one.
    let (lost, rest) =
        text.split_once(" acknowledged records are gone. Broker 1 kept").expect(&text);
    let deposed_took = lost.parse::<u32>().unwrap() - 1;
    assert!(deposed_took >= 150, "{text}");
    assert!(rest.contains(&format!("That explains {deposed_took} of them.")), "{text}");

    let again = "35s cut broker:2 peers = ['broker:1', 'broker:3', 'controller'], for = '15s'";
    let text = said(&scenario(TOPIC, "config.acks = 1", "", &[deposed, again]));
    assert!(text.contains("are gone. The leader kept taking writes"), "{text}");
}

#[test]
fn duplicates_stay_counted_while_a_leader_has_no_power() {
    let moments = moments(include_str!("../../../static/lessons/careful.toml"));
    let later = moments.iter().filter(|it| it.1.at >= Instant(60_000_000));
    let counts: Vec<_> = later.map(|it| (it.1.report.duplicated, it.1.report.reordered)).collect();
    let before = counts[0];
    assert!(
        before.0 > 0 && counts.iter().all(|it| it.0 >= before.0 && it.1 >= before.1),
        "{counts:?}"
    );
}
