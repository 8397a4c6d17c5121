//! What a figure's attributes allow its reader.

use super::*;
use crate::figure::Attributes;
use crate::playground::Excerpt;
use crate::playground::model::differences::labels;
use crate::playground::model::direction::Direction::{Back, Forward};
use crate::playground::model::ui::Overlay;

fn lesson() -> Work {
    Work::from_text(include_str!("../../../../static/essay/acks.toml")).unwrap()
}

fn figure(work: &Work, options: PlaygroundOptions) -> Page {
    let options = PlaygroundOptions { is_figure: true, prefers_stillness: true, ..options };
    let state = Rc::new(State::open(work, options));
    Page { player: Player::new(&state), state }
}

fn between(from: u64, to: u64) -> PlaygroundOptions {
    PlaygroundOptions {
        excerpt: Excerpt { from: at(from), to: Some(at(to)) },
        ..PlaygroundOptions::default()
    }
}

fn labels_of(page: &Page) -> [String; 2] {
    labels(page.state.document.baseline.as_ref().unwrap(), &page.state.document.main)
}

#[test]
fn a_read_only_figure_refuses_every_edit_and_still_moves() {
    let work = lesson().compared(&[]).unwrap();
    let edits = |page: &Page| {
        [
            Command::Edit(page.setting(PRODUCER, "acks", "0")),
            Command::Drag(Edit::MoveEvent(0, at(1))),
            Command::Nudge(0, Forward, Span::seconds(1)),
            Command::act(CRASH, Some(broker(2))),
            Command::Switch(Work::opening().scenario),
            Command::Compare(None),
            Command::StopComparing,
            Command::Extend,
            Command::OpenFile(Work::opening().text.to_string()),
            Command::Open(Overlay::File),
        ]
    };
    for is_readonly in [false, true] {
        let open =
            || figure(&work, PlaygroundOptions { is_readonly, ..PlaygroundOptions::default() });
        for command in edits(&open()) {
            let mut page = open();
            let before = page.state.document.clone();
            page.send(command.clone());
            let is_untouched = page.state.document == before && page.state.ui.overlay.is_none();
            assert_eq!(is_untouched, is_readonly, "{command:?}");
        }
    }
    let mut page =
        figure(&work, PlaygroundOptions { is_readonly: true, ..PlaygroundOptions::default() });
    page.send(Command::Turn(Forward));
    assert_eq!(page.player.playhead(), at(4_700));
    page.seek(9_000);
    page.send(Command::Play);
    assert!(page.state.transport.playing && page.player.playhead() == at(9_000));
}

#[test]
fn the_playhead_keeps_within_the_excerpt() {
    let mut page = figure(&Work { playing: true, ..lesson() }, between(6_000, 12_000));
    assert_eq!(page.player.playhead(), at(6_000));
    for command in
        [Command::Seek(at(0)), Command::Step(Back), Command::Jump(Back), Command::Turn(Back)]
    {
        page.send(command.clone());
        assert_eq!(page.player.playhead(), at(6_000), "{command:?}");
    }
    for command in [Command::Seek(at(25_000)), Command::Step(Forward), Command::Jump(Forward)] {
        page.send(command.clone());
        assert_eq!(
            (page.player.playhead(), page.work().at),
            (at(12_000), at(12_000)),
            "{command:?}"
        );
    }
    for again in [Command::Play, Command::Reset] {
        page.send(again);
        assert_eq!(page.player.playhead(), at(6_000));
        while page.state.transport.playing {
            page.scene();
            page.player.advance(page.state.transport.pace, Span::seconds(5));
            if page.player.is_held() {
                page.send(Command::ReachEnd);
            }
        }
        assert!(page.scene().has_ended && page.player.playhead() == at(12_000));
    }
}

#[test]
fn reset_returns_to_the_published_moment_and_stays_paused() {
    let mut page = figure(&Work { at: at(9_000), ..lesson() }, PlaygroundOptions::default());
    page.seek(2_000);
    page.act(CRASH, broker(2));
    page.send(Command::Play);
    page.send(Command::Reset);
    assert_eq!((page.work().at, page.work().playing), (at(9_000), false));
    assert!(!page.state.is_changed());
}

#[test]
fn an_excerpt_has_its_own_steps_and_the_one_in_hand_at_its_start() {
    let page = figure(&lesson(), between(6_000, 12_000));
    let lines = &page.state.reading().unwrap().telling.lines;
    let steps: Vec<_> = lines.iter().map(|line| (line.step, line.at)).collect();
    assert_eq!(steps, [(1, at(6_000)), (2, at(7_300)), (3, at(7_700))]);
}

#[test]
fn a_comparison_is_labelled_by_what_was_set_and_survives_reset() {
    for settings in [&[][..], &["acks=all"]] {
        let mut page = figure(&lesson().compared(settings).unwrap(), PlaygroundOptions::default());
        let opened = page.state.document.clone();
        assert_eq!(labels_of(&page), ["acks=1", "acks=all"]);
        assert!(page.state.readings.as_ref().unwrap().iter().all(|reading| !reading.is_own));
        page.act(CRASH, broker(2));
        assert!(page.state.document != opened);
        page.send(Command::Reset);
        assert!(page.state.document == opened);
    }
}

#[test]
fn a_comparison_has_the_steps_of_both_runs() {
    let page = figure(&lesson().compared(&[]).unwrap(), PlaygroundOptions::default());
    let both = &page.state.reading().unwrap().telling.lines;
    for run in page.state.readings.as_deref().unwrap() {
        assert!(!run.telling.lines.is_empty());
        for line in &run.telling.lines {
            assert!(both.iter().any(|step| run.said_by(step.at).contains(line)), "{line:?}");
        }
    }
}

#[test]
fn a_bad_attribute_is_named_with_its_remedy() {
    let some = |text: &str| Some(text.to_owned());
    let none = Attributes::default;
    let cases = [
        (Attributes { compare: some(""), ..none() }, "compare: there is nothing to compare"),
        (Attributes { compare: some("acks"), ..none() }, "Write `NAME=VALUE`"),
        (Attributes { compare: some("akcs=all"), ..none() }, "Did you mean `acks`?"),
        (Attributes { compare: some("acks=7"), ..none() }, "compare: producers[0].config.acks"),
        (Attributes { compare: some("acks=1"), ..none() }, "the same settings"),
        (
            Attributes { controls: some("acks, nope"), ..none() },
            "controls: this run has no setting",
        ),
        (Attributes { from: some("soon"), ..none() }, "from: "),
        (Attributes { from: some("1h"), ..none() }, "from: 1h is not before the run's end"),
        (Attributes { to: some("1h"), ..none() }, "to: 1h is past the run's end"),
        (Attributes { from: some("9s"), to: some("2s"), ..none() }, "to: 2s is not after `from`"),
    ];
    for (attributes, expected) in cases {
        let error = attributes.apply(Work::opening()).err().expect(expected).to_string();
        assert!(error.contains(expected), "{error}");
    }
}
