//! Choosing a client library or a framework.

use highwater_scenario::{Client, ConsumerId, Node, ProducerId, Scenario};

use super::*;
use crate::playground::model::differences::{differences, labels};
use crate::playground::model::document::Setup;
use crate::playground::model::edit;
use crate::playground::model::knob::Key;
use crate::playground::model::side_bar::{self, SideBar};
use crate::playground::scene::cards::card;
use crate::playground::scene::cells::CellLook;
use crate::playground::scene::outcomes::outcomes;

const LESSON: &str = include_str!("../../../../static/lessons/two-libraries.toml");

impl Page {
    fn of(text: &str) -> Self {
        Self::open(&Work::from_text(text).unwrap())
    }

    fn side_bar(&self, owner: Owner, shows_more: bool) -> Vec<&'static str> {
        let knobs = SideBar::default().knobs(&self.state.document.main, owner, shows_more);
        knobs.iter().map(|knob| knob.name).collect()
    }

    fn compared(&self) -> Vec<String> {
        let document = &self.state.document;
        let all = differences(document.baseline.as_ref().unwrap(), &document.main);
        all.iter().map(|it| format!("{}: {}", it.label, it.values.join(" → "))).collect()
    }
}

#[test]
fn a_library_brings_its_own_names_and_defaults() {
    let mut page = Page::opening();
    assert_eq!(page.side_bar(PRODUCER, false), ["client", "acks", "rate"]);
    page.set(PRODUCER, "client", "kafka-go");
    assert_eq!(page.side_bar(PRODUCER, false), ["client", "RequiredAcks", "rate"]);
    assert_eq!(page.notice().1, "Carried over `RequiredAcks=RequireOne`.");
    assert_eq!(page.knob(PRODUCER, "RequiredAcks").default.unwrap(), "RequireNone");

    page.set(CONSUMER, "client", "sarama");
    assert_eq!(page.side_bar(CONSUMER, false), ["client", "commit", "processing"]);
    assert!(page.notice().1.starts_with("The application still commits for itself, and here"));
    assert!(page.side_bar(CONSUMER, true).contains(&"Consumer.Offsets.AutoCommit.Interval"));
    assert_eq!(page.knob(CONSUMER, "client").shown(), "Sarama");
    let picture = page.scene().picture;
    let named = |node| card(&picture, node).library;
    assert_eq!(named(Node::Producer(ProducerId(0))), Some("kafka-go"));
    assert_eq!(named(Node::Consumer(ConsumerId(0))), Some("Sarama"));
    assert_eq!(&Scenario::parse(&page.work().text).unwrap(), &**page.state.scenario());
}

#[test]
fn a_version_brings_its_defaults_and_drops_what_it_lacks() {
    let mut page = Page::opening();
    page.set(PRODUCER, "client", "kafka-python");
    assert_eq!(page.knob(PRODUCER, "acks").default.unwrap(), "all");
    page.set(PRODUCER, "delivery_timeout_ms", "60000");
    page.set(PRODUCER, "client_version", "2.0");
    assert!(page.notice().1.starts_with("Unset delivery_timeout_ms"), "{}", page.notice().1);
    assert_eq!(page.knob(PRODUCER, "acks").default.unwrap(), "1");
    assert!(page.knob(PRODUCER, "client").reason.unwrap().contains("never retries"));
}

#[test]
fn what_a_library_refuses_is_mended_and_told() {
    let mut page = Page::opening();
    page.set(PRODUCER, "client", "franz-go");
    assert!(page.notice().1.starts_with("Set DisableIdempotentWrite=true: "));
    assert_eq!(page.knob(PRODUCER, "RequiredAcks").value, "LeaderAck");
    assert_eq!(page.knob(PRODUCER, "DisableIdempotentWrite").shape, Shape::Switch);

    page.set(PRODUCER, "client", "java");
    assert_eq!(page.state.scenario(), &Work::opening().scenario, "going back undoes the mending");
    page.set(PRODUCER, "enable.idempotence", "true");
    page.set(PRODUCER, "client", "sarama");
    let settings = ["Producer.Idempotent", "Producer.RequiredAcks", "Net.MaxOpenRequests"];
    assert_eq!(settings.map(|name| page.knob(PRODUCER, name).value), ["true", "WaitForAll", "1"]);
    assert!(settings.iter().all(|name| page.notice().1.contains(name)), "{}", page.notice().1);
    page.set(PRODUCER, "Producer.Retry.Max", "0");
    assert_eq!(settings.map(|name| page.knob(PRODUCER, name).value), ["false", "WaitForAll", "1"]);

    page.set(CONSUMER, "commit", "transaction");
    page.set(CONSUMER, "max.poll.records", "5");
    page.set(CONSUMER, "members", "2");
    page.set(CONSUMER, "client", "kafka-go");
    let told = page.notice().1;
    assert!(
        told.starts_with("Dropped `max.poll.records`") && told.contains("no transactions"),
        "{told}"
    );
    assert!(page.state.scenario().consumers.iter().all(|it| it.client == Client::KafkaGo));
}

/// The values on offer in the clients' controls that are refused, each with its cause.
fn dead_ends(scenario: &Scenario, wanted: impl Fn(&Knob) -> bool) -> Vec<String> {
    let (plan, mut refused) = (scenario.plan().unwrap(), Vec::new());
    for knob in [PRODUCER, CONSUMER].into_iter().flat_map(|it| knobs(scenario, &plan, it)) {
        for value in offered(&knob).into_iter().filter(|_| wanted(&knob)) {
            let Knob { owner, key, name, client, .. } = knob;
            let edit = Edit::Set { owner, key, reach: Reach::Owner, value: value.clone() };
            if let Err(why) = edit::apply(scenario, &edit).and_then(|it| it.scenario.plan()) {
                refused.push(format!("{client}: {name}={value}: {why}"));
            }
        }
    }
    refused
}

#[test]
fn no_choice_in_any_library_is_a_dead_end() {
    let demanding = [
        (PRODUCER, "transactional.id", "t"),
        (CONSUMER, "commit", "transaction"),
        (CONSUMER, "framework", "streams"),
        (CONSUMER, "group.protocol", "consumer"),
        (CONSUMER, "group.instance.id", "one"),
    ];
    let mut refused = Vec::new();
    for settings in [&[][..], &demanding] {
        for client in Client::ALL {
            let mut page = Page::opening();
            settings.iter().for_each(|(owner, name, value)| page.set(*owner, name, value));
            for owner in [PRODUCER, CONSUMER] {
                page.set(owner, "client", client.name());
                assert_eq!(page.state.scenario().platform(owner).client, *client);
            }
            page.set(CONSUMER, "members", "2");
            let is_choice = |knob: &Knob| !matches!(knob.shape, Shape::Slider(_));
            let wanted = |knob: &Knob| is_choice(knob) || matches!(knob.key, Key::Field(_));
            refused.extend(dead_ends(page.state.scenario(), wanted));
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn the_sentence_under_a_consumers_library_says_what_its_crash_does() {
    for client in Client::ALL.iter().filter(|it| **it != Client::Java) {
        // The handler is slow enough for every library's timer to fire in mid-record.
        let mut page = Page::of(
            "duration = '200s'
            topics = [{ name = 'orders', replication_factor = 3 }]
            producers = [{ name = 'p', topic = 'orders', count = 6 }]
            events = [{ at = '18s', do = 'crash', target = 'consumer:c', for = '1s' }]
            [[consumers]]
            name = 'c'
            topic = 'orders'
            processing = '8s'
            config = { 'group.id' = 'g', 'auto.offset.reset' = 'earliest' }",
        );
        page.set(CONSUMER, "client", client.name());
        page.seek(200_000);
        let sentence = page.knob(CONSUMER, "client").reason.unwrap();
        println!("{client}: {sentence}");
        assert_eq!(
            page.report().groups[0].skipped > 0,
            sentence.contains("can skip"),
            "{sentence}"
        );
    }
}

#[test]
fn the_sentence_under_a_producers_library_gives_what_is_unlike_java() {
    let mut page = Page::opening();
    assert_eq!(page.knob(PRODUCER, "client").reason, None);
    for (client, unlike) in [
        ("sarama", "waits only for the leader, can store a record twice and retries only 3 times"),
        ("kafka-go", "waits for no acknowledgement and retries only 9 times"),
        ("franz-go", "retries with no time limit"),
    ] {
        page.set(PRODUCER, "client", client);
        let sentence = format!("Unlike Java, by default it {unlike}.");
        assert_eq!(page.knob(PRODUCER, "client").reason, Some(sentence));
    }
}

#[test]
fn a_comparison_lists_the_library_and_only_what_else_was_set() {
    let mut page = Page::crashed_at(8_000);
    page.send(Command::Compare(None));
    page.set(PRODUCER, "client", "sarama");
    page.set(CONSUMER, "client", "kafkajs");
    assert_eq!(
        page.compared(),
        ["producer library: Java → Sarama", "consumer library: Java → KafkaJS"]
    );
    let (a, b) = (page.state.document.baseline.as_ref().unwrap(), &page.state.document.main);
    assert_eq!(a.scenario.events, b.scenario.events);
    assert_eq!(labels(a, b)[1], "client=sarama, client=kafkajs");

    page.set(PRODUCER, "Producer.RequiredAcks", "WaitForAll");
    assert_eq!(page.compared()[1], "acks / Producer.RequiredAcks: 1 → WaitForAll");
}

#[test]
fn a_setting_is_found_and_spelt_across_libraries() {
    let work = Work::opening().compared(&["consumer:client=franz-go", "enable.auto.commit=true"]);
    let setup = Setup::new(work.unwrap().scenario).unwrap();
    let knob = side_bar::named(&setup, &[], "enable.auto.commit").unwrap();
    assert_eq!((knob.name, &*knob.value), ("DisableAutoCommit", "false"));

    let mut page = Page::of(
        "consumers = [
          { name = 'a', topic = 't', config = { 'group.id' = 'g', 'partition.assignment.strategy' = 'CooperativeStickyAssignor' } },
          { name = 'b', topic = 't', client = 'franz-go', config = { ConsumerGroup = 'g', InstanceID = 'b' } },
        ]",
    );
    page.set(CONSUMER, "enable.auto.commit", "false");
    assert_eq!(page.knob(Owner::Consumer(1), "DisableAutoCommit").value, "true");
    page.set(Owner::Consumer(1), "members", "3");
    assert_eq!(page.knob(Owner::Consumer(2), "InstanceID").value, "g-1");
}

#[test]
fn a_framework_brings_its_commits_and_its_attempts() {
    let mut page = Page::opening();
    assert!(
        !page.side_bar(CONSUMER, true).iter().any(|it| ["commit_interval", "backoff"].contains(it))
    );
    page.set(CONSUMER, "framework", "connect");
    assert_eq!(page.notice().1, "Left the commits to Kafka Connect.");
    assert_eq!(page.knob(CONSUMER, "commit").shown(), "left to the framework");
    assert!(page.side_bar(CONSUMER, false).contains(&"commit_interval"));
    page.seek(20_000);
    page.act(CRASH, Target::Consumer("billing-1".into()));
    page.act(Action::Start, Target::Consumer("billing-1".into()));
    page.send(Command::Edit(Edit::Lengthen(Span::seconds(90))));
    page.seek(90_000);
    let seldom = page.report().groups[0].reprocessed;
    page.set(CONSUMER, "commit_interval", "1s");
    assert!(page.report().groups[0].reprocessed < seldom / 5);

    page.set(CONSUMER, "framework", "spring-kafka");
    let habits =
        "By default it commits after processing, and skips a record after 10 failed attempts.";
    assert_eq!(page.knob(CONSUMER, "framework").reason.unwrap(), habits);
    page.set(CONSUMER, "attempts", "2");
    page.set(CONSUMER, "attempts", "");
    assert_eq!(page.knob(CONSUMER, "attempts").value, "10");
}

#[test]
fn a_dead_letter_is_counted_and_drawn_as_one() {
    let mut page = Page::of(
        "duration = '20s'
        topics = [{ name = 'orders', replication_factor = 3 }]
        producers = [{ name = 'p', topic = 'orders', count = 5 }]
        events = [{ at = '1s', do = 'poison', target = 'consumer:c' }]
        [[consumers]]
        name = 'c'
        topic = 'orders'
        on_error = 'skip'
        config = { 'group.id' = 'g', 'auto.offset.reset' = 'earliest' }",
    );
    page.seek(20_000);
    let skipping = page.report();
    assert!(skipping.groups[0].skipped == 1 && page.scene().main.summary.totals.is_empty());

    page.set(CONSUMER, "on_error", "dead_letter");
    let scene = page.scene();
    let total = &scene.main.summary.totals[0];
    assert_eq!((total.label, &*total.value), ("dead-lettered", "1"));
    assert_eq!(scene.main.summary.fold_label(), "More counts");
    let strip = &scene.main.board.rows.last().unwrap().strips[0];
    let looks = Vec::from_iter(strip.slots.iter().filter_map(|it| Some(it.cell.as_ref()?.look)));
    assert_eq!(
        looks,
        [CellLook::DeadLettered, CellLook::Done, CellLook::Done, CellLook::Done, CellLook::Done]
    );
    assert_eq!(strip.caption, [(Tone::Warning, "1 dead-lettered".into())]);
    let marked = outcomes([&skipping, &page.report()]).into_iter().filter(|it| it.is_marked);
    assert_eq!(Vec::from_iter(marked.map(|it| it.label)), ["skipped", "dead-lettered"]);

    let processed = |page: &mut Page| page.report().groups[0].processed;
    page.set(CONSUMER, "attempts", "3");
    assert_eq!(processed(&mut page), 4);
    page.set(CONSUMER, "backoff", "10s");
    assert_eq!(processed(&mut page), 0, "the rest wait behind the failing record");
}

#[test]
fn the_lessons_crash_skips_a_record_in_just_the_libraries_that_commit_early() {
    let skips = |client: &&Client| {
        let mut page = Page::of(LESSON);
        page.set(CONSUMER, "client", client.name());
        page.state.reading().unwrap().telling.report.groups[0].skipped > 0
    };
    let skipping = Vec::from_iter(Client::ALL.iter().filter(skips).map(|it| it.name()));
    assert_eq!(skipping, ["librdkafka", "kafka-go", "aiokafka"]);
}

#[test]
fn the_lesson_keeps_its_controls_and_its_fix_in_every_library() {
    for client in Client::ALL {
        let mut page = Page::of(LESSON);
        page.set(CONSUMER, "client", client.name());
        page.set(CONSUMER, "commit", "sync");
        let reading = page.state.reading().unwrap();
        let setup = &page.state.document.main;
        assert!(
            reading.taught.controls().iter().all(|it| side_bar::named(setup, &[], it).is_some())
        );
        let billing = &reading.telling.report.groups[0];
        assert_eq!((billing.processed, billing.skipped), (4, 0), "{client}");
    }
}
