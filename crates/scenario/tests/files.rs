//! Scenario files: every one in the project round-trips, however it is saved.

use std::path::{Path, PathBuf};

use highwater_scenario::link::{self, Link};
use highwater_scenario::{Instant, Rate, Scenario, Span};

fn toml_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { toml_files(&path) } else { vec![path] });
    let tomls = files.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    // The example repository's gate and the manual's settings are no scenarios.
    tomls.filter(|path| !path.ends_with("highwater.toml") && !path.ends_with("book.toml")).collect()
}

fn project_files() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["tests/scenarios", "tests/conformance/scenarios", "static"];
    let files: Vec<_> = folders.iter().flat_map(|folder| toml_files(&root.join(folder))).collect();
    assert!(files.len() > 20);
    files.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_file_survives_saving_and_linking() {
    for (path, text) in project_files() {
        let path = path.display();
        let scenario = Scenario::parse(&text).unwrap_or_else(|error| panic!("{path}: {error}"));
        assert_eq!(Scenario::parse(&scenario.to_toml()).as_ref(), Ok(&scenario), "{path}");
        let fragment = link::encode(&scenario, Instant(7));
        // What a chat or a mail client will carry. A lesson's link holds its sentences too.
        assert!(fragment.len() < if scenario.teaches() { 4_000 } else { 2_000 }, "{path}");
        assert_eq!(
            link::decode(&fragment),
            Ok(Link { scenario, baseline: None, published: None, at: Instant(7) }),
            "{path}"
        );
    }
}

const EVERYTHING: &str = include_str!("fixtures/format-1.toml");

fn everything() -> Scenario {
    Scenario::parse(EVERYTHING).unwrap()
}

#[test]
fn every_field_survives_saving() {
    let saved = everything().to_toml();
    assert_eq!(Scenario::parse(&saved), Ok(everything()));
    // The fixture is in the tidy form, so a field that is read and then dropped shows here.
    assert_eq!(saved, EVERYTHING);
}

#[test]
fn json_means_the_same_as_toml() {
    assert_eq!(Scenario::parse(include_str!("fixtures/format-1.json")), Ok(everything()));
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let marked = format!("\u{FEFF}{}", EVERYTHING.replace('\n', "\r\n"));
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 5] = [
        marked.clone().into(),
        EVERYTHING.replace('\n', "\r").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        [b"# r\xE9glages\n", EVERYTHING.as_bytes()].concat(),
    ];
    for bytes in saved {
        assert_eq!(Scenario::from_bytes(&bytes), Ok(everything()));
    }
    let unmarked = Scenario::from_bytes(&utf16(EVERYTHING, u16::to_le_bytes)).unwrap_err();
    assert!(unmarked.cause.contains("byte order mark"), "{unmarked}");
}

#[test]
fn other_spellings_give_the_same_plan() {
    let clean = everything().plan().unwrap();
    for (written, respelt) in [
        ("brokers = 4", "brokers = \"4\""),
        ("brokers = 4", "brokers = 4.0"),
        ("brokers = 4", "brokers = 0x4"),
        ("kafka = \"4.0\"", "kafka = 4.0"),
        ("duration = \"2m\"", "duration = \"120 S\""),
        ("\"1.5s\"", "\"1500ms\""),
        ("rate = 0.5", "rate = \"5e-1\""),
        ("\"min.insync.replicas\" = 2", "min.insync.replicas = \" 2\""),
        ("\"min.insync.replicas\" = 2", "min = { \"insync.replicas\" = 2 }"),
        ("acks = \"all\"", "acks = \"ALL\""),
        ("acks = \"all\"", "\"request.required.acks\" = -1"),
        ("\"librdkafka\"", "\"LibRdKafka\""),
        ("resend = true", "resend = \"True\""),
        ("\"power_off\"", "\"Power_Off\""),
        ("\"broker:2\"", "\"Broker: 2\""),
        ("\"earliest\"", "\"Earliest\""),
    ] {
        assert!(EVERYTHING.contains(written), "{written}");
        let scenario = Scenario::parse(&EVERYTHING.replace(written, respelt));
        assert_eq!(scenario.and_then(|it| it.plan()).as_ref(), Ok(&clean), "{respelt}");
    }
}

#[test]
fn times_and_rates_are_exact() {
    for (text, micros) in
        [("0s", 0), ("7us", 7), ("300ms", 300_000), ("25.5s", 25_500_000), ("8d", 691_200_000_000)]
    {
        assert_eq!((text.parse(), Span(micros).to_string().as_str()), (Ok(Span(micros)), text));
    }
    for (text, records, seconds) in [("10", 10, 1), ("0.25", 1, 4), ("2.5", 5, 2), ("1/3s", 1, 3)] {
        let rate = Rate { records, per: Span::seconds(seconds) };
        assert_eq!((text.parse(), rate.to_string().as_str()), (Ok(rate), text));
    }
    for bad in ["", "s", "5", "-1s", "1.5us", "1 week", "1e99s", "99999999999999999999d"] {
        assert!(bad.parse::<Span>().is_err(), "{bad}");
    }
}

#[test]
fn a_link_of_format_1_still_opens() {
    let opened = link::decode(include_str!("fixtures/format-1.link"));
    let scenario = everything().without_teaching();
    assert_eq!(
        opened,
        Ok(Link { scenario, baseline: None, published: None, at: Instant(12_345_678) })
    );
}

#[test]
fn a_link_that_is_cut_or_altered_is_refused() {
    let whole = link::encode(&everything(), Instant::ZERO);
    // The last character has bits to spare, so it is left alone.
    for place in 0..whole.len() - 1 {
        let swap = if &whole[place..=place] == "A" { "B" } else { "A" };
        let altered = format!("{}{swap}{}", &whole[..place], &whole[place + 1..]);
        for broken in [&whole[..place], &altered] {
            assert!(link::decode(broken).unwrap_err().cause.contains("damaged"), "{broken}");
        }
    }
    assert!(link::decode("#v4.abc").unwrap_err().cause.contains("newer"));
    assert!(link::decode(&"v1.A".repeat(60_000)).unwrap_err().cause.contains("limit"));
}

#[test]
fn a_link_cannot_unpack_to_more_than_a_file_may_hold() {
    let scenario = Scenario { title: "a".repeat(5 << 20), ..Scenario::default() };
    let error = link::decode(&link::encode(&scenario, Instant::ZERO)).unwrap_err();
    assert!(error.cause.contains("bytes of input"), "{error}");
}

#[test]
fn damaged_files_are_refused_or_run() {
    let mut state = 1_u64;
    let mut draw = |below: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let splices = ["0", "-1", "65535", "99999999999999999999", "\"", "[", "}", "\n", ".", "", "é"];
    let mut accepted = 0;
    for source in [EVERYTHING, include_str!("fixtures/format-1.json")].repeat(400) {
        let mut bytes = source.as_bytes().to_vec();
        let at = draw(bytes.len() - 2);
        bytes.splice(at..at + draw(3), splices[draw(splices.len())].bytes());
        if let Ok(scenario) = Scenario::from_bytes(&bytes) {
            accepted += 1;
            assert_eq!(Scenario::parse(&scenario.to_toml()), Ok(scenario));
        }
    }
    assert!((20..700).contains(&accepted), "{accepted}");
}

#[test]
fn the_value_of_a_setting_that_is_not_modelled_is_kept_nowhere() {
    let file = "
        cluster.config.'ssl.keystore.password' = 'hunter2'
        topics = [{ name = 't', config = { 'confluent.key' = 'hunter2' } }]
        producers = [{ name = 'p', topic = 't', config = { acks = 1, ssl.key.password = 'hunter2' } }]
        events = [{ at = '1s', do = 'set', config = { 'sasl.jaas.config' = 'hunter2' } }]
        [[consumers]]
        name = 'c'
        topic = 't'
        output = 'u'
        config = { 'group.id' = 'g', 'basic.auth.user.info' = 'hunter2' }
        output_config = { 'ssl.key.password' = 'hunter2' }";
    let read = Scenario::parse(file).unwrap();
    assert!(!format!("{read:?}").contains("hunter2"));
    assert_eq!(read.producers[0].config.get("acks"), Some("1"));
    assert_eq!(read.notes().len(), 6, "each is still named");
    assert_eq!(read.rewrite(file), file, "the user's own file is left alone");

    let mut built = read.clone();
    built.producers[0].config.set("ssl.key.password", "hunter2");
    assert_eq!(built.to_toml(), read.to_toml());
    assert_eq!(link::encode(&built, Instant::ZERO), link::encode(&read, Instant::ZERO));
}

#[test]
fn a_stored_link_with_a_secret_opens_without_it() {
    let opened = link::decode("v1.BivBmgAAAAAAAAAAsgAAAAiwAg-mAhARNWUCD6YCAg8TAgQXcKkBGnQHAgaJAfIAc3NsLmtleS5wYXNzd29ykQGybm90LWEtcmVhbC0YAGByZCIgfQo").unwrap();
    assert_eq!(opened.scenario.producers[0].config.get("ssl.key.password"), Some("(not kept)"));
}

#[test]
fn a_dropped_value_counts_as_unset_once_its_setting_is_modelled() {
    let file = "producers = [{ name = 'p', topic = 't', config = { acks = '(not kept)' } }]";
    let scenario = Scenario::parse(file).unwrap();
    assert_eq!(scenario.notes()[0].text, "The value of acks was not kept, so the default is used.");
    let unset = Scenario::parse(&file.replace("acks = '(not kept)'", "")).unwrap();
    assert_eq!(scenario.plan(), unset.plan());
}
