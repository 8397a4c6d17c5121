//! Lesson files, as their authors use the command on them.

use highwater_scenario::{Scenario, link};
use serde_json::json;

use crate::{highwater, read};

/// The blocks of the manual for authors that are marked as this language.
fn for_authors(language: &str) -> Vec<String> {
    let (manual, opening) = (read("docs/lessons.md"), format!("{language}\n"));
    manual.split("```").filter_map(|it| it.strip_prefix(&opening)).map(str::to_owned).collect()
}

fn lesson() -> String {
    for_authors("toml").remove(0)
}

#[test]
fn a_lesson_is_narrated_and_faulted_as_its_manual_shows() {
    let (sound, shown) = (highwater("run -", &lesson()), for_authors("text"));
    assert_eq!((sound.code, &*sound.stderr), (0, ""));
    assert!(sound.stdout.ends_with(&shown[0]), "{}", sound.stdout);

    let spoilt = lesson().replace("{acked:", "{akced:").replace("\"elected", "\"truncated");
    let output = highwater("run -", &spoilt);
    assert_eq!(output.stderr.replace("standard input", "crash.toml"), shown[1]);
    assert!(output.code == 2 && output.stdout.contains("Kafka has lost 20 records."));
}

#[test]
fn an_unsound_lesson_fails_and_a_warning_does_not() {
    for (old, new, code, message) in [
        ("\"elected", "\"truncated", 1, "standard input:19: lesson.steps[2].when: `truncated`"),
        ("acks = \"all\"", "retries = 5", 1, "standard input:26: lesson.fix.expect.lost: lost is"),
        ("{since}", "{nonsense}", 2, "error: standard input:19: lesson.steps[2].say: unknown"),
        ("{since}", "9 s", 0, "warning: standard input:19: lesson.steps[2].say: `9` is typed"),
    ] {
        for line in ["run -", "run - --json"] {
            let output = highwater(line, &lesson().replace(old, new));
            assert!(output.code == code && output.stderr.contains(message), "{}", output.stderr);
            assert_eq!(output.stdout.contains("is sound"), code == 0 && line == "run -");
        }
    }
    let unmet = highwater("run -", &lesson().replace("> 0", "> 500"));
    assert_eq!(unmet.stderr, "standard input:9: lost is 20, expected more than 500\n");
}

#[test]
fn a_lesson_is_checked_on_each_seed() {
    let slowest = |seed| {
        let report = highwater(&format!("run - --json --seed {seed}"), &lesson()).json();
        report["lesson"]["variants"][1]["report"]["price"]["ack_max_us"].clone()
    };
    assert!(slowest(5) != slowest(6) && slowest(5) != slowest(7));
    let file = format!("{}expect.price.ack_max_us = {}", lesson(), slowest(5));
    assert_eq!(highwater("run - --seed 5", &file).code, 0);
    assert_eq!(highwater("run - --seed 6", &file).code, 1);

    let output = highwater("run - --seed 5 --seeds 3 --json", &file);
    assert_eq!((output.code, output.stderr.lines().count()), (1, 1));
    assert!(output.stderr.contains("seeds 6 and 7"), "{}", output.stderr);
    let fault = &output.json()["lesson"]["faults"][0];
    assert_eq!([&fault["line"], &fault["seeds"]], [&json!(27), &json!([6, 7])]);
}

#[test]
fn a_lesson_adds_one_field_to_the_json() {
    let (file, manual) = (lesson().replace("{since}", "9 s"), read("docs/report.md"));
    let mut report = highwater("run - --json", &file).json();
    let added = report.as_object_mut().unwrap().remove("lesson").unwrap();
    assert_eq!(report, highwater("run - --json", file.split("[lesson]").next().unwrap()).json());
    assert_eq!([&added["variants"][0]["report"], &added["faults"]], [&report, &json!([])]);
    let last = json!([{ "step": 0, "at_us": 40_000_000, "text": "Kafka has lost 0 records." }]);
    assert_eq!(added["variants"][1]["steps"], last);
    for table in ["", "/variants/0", "/variants/0/steps/0", "/warnings/0"] {
        for field in added.pointer(table).unwrap().as_object().unwrap().keys() {
            assert!(manual.contains(&format!("`{field}`")), "{field}");
        }
    }
}

#[test]
fn a_challenge_is_ruled_on() {
    let file = for_authors("toml").remove(2);
    let output = highwater("run -", &file);
    assert_eq!(output.code, 0);
    let ending = "With the solution (1 move): solved.\n\nThe challenge is sound.\n";
    assert!(
        output.stdout.contains("At the start (0 moves): open.") && output.stdout.ends_with(ending)
    );

    let output = highwater("run - --json", &file.replace("acks = \"all\"", "retries = 5"));
    assert!(output.code == 1 && output.stderr.contains("does not win"), "{}", output.stderr);
    assert_eq!(output.json()["lesson"]["rulings"][1]["standing"], "open");
}

#[test]
fn a_lessons_text_cannot_command_the_terminal() {
    let active = r"\u001b[2J\u202e\nerror: forged";
    let file = lesson()
        .replace("stop copying", active)
        .replace("{since}", &format!("{{{active}}}"))
        .replace("set.", &format!("set.scenario.title = \"{active}\"\nset."));
    let output = highwater("run -", &file);
    assert_eq!(output.stdout.matches("error: forged").count(), 2, "{}", output.stdout);
    for text in [output.stdout, output.stderr] {
        assert!(
            !text.contains(['\u{1b}', '\u{202e}']) && !text.contains("\nerror: forged"),
            "{text}"
        );
    }
}

#[test]
fn a_link_keeps_a_lesson_and_a_counterexample_does_not() {
    let opened = link::decode(highwater("link -", &lesson()).stdout.trim()).unwrap().scenario;
    assert!(opened.teaches() && opened == Scenario::parse(&lesson()).unwrap());

    let line = "check - --faults 1 --base https://example.com/";
    let text = highwater(line, &lesson()).stdout;
    let links = Vec::from_iter(text.split_whitespace().filter(|it| it.contains("example.com/#")));
    assert!(!links.is_empty(), "{text}");
    assert!(links.into_iter().all(|it| !link::decode(it).unwrap().scenario.teaches()));
    let verdict = &highwater(&format!("{line} --json"), &lesson()).json()["guarantees"]["no_loss"];
    for field in ["scenario", "fixed_scenario"] {
        assert!(!Scenario::parse(verdict[field].as_str().unwrap()).unwrap().teaches());
    }
}
