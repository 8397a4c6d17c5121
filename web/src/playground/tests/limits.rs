//! A run that stops at a limit says so, and costs the user nothing.

use super::*;

/// Its hundred groups would hold half a million records each.
fn too_large() -> Work {
    let mut text = "# Mine.\nduration = '20s'\n\
                    producers = [{ name = 'p', topic = 't', start = '5s', rate = 50000, count = 500000 }]\n"
        .to_owned();
    for n in 0..100 {
        text += &format!("[[consumers]]\nname = 'c{n}'\ntopic = 't'\nconfig.group.id = 'g{n}'\n");
    }
    Work::from_text(&text).unwrap()
}

#[test]
fn the_verdict_is_that_the_run_stopped_and_all_before_it_can_be_played() {
    let work = too_large();
    let mut page = Page::open(&work);
    page.seek(20_000);
    let scene = page.scene();
    let verdict = &scene.main.summary.verdict;
    assert_eq!((verdict.tone, &*verdict.headline), (Tone::Warning, "The run stopped at a limit."));
    assert!(verdict.detail.contains("500 MB") && verdict.detail.contains("Use fewer groups"));
    assert!(!scene.can_grow);
    assert_eq!(page.player.playhead(), scene.picture.now);
    assert!((at(5_000)..at(7_000)).contains(&scene.picture.now));

    page.seek(4_000);
    assert_eq!(page.report().sent, 0);
    assert!(page.hint().starts_with("The run stops at 00:05"), "{}", page.hint());
    assert_eq!(page.work().text, work.text);
}

#[test]
fn a_run_that_stopped_is_not_compared_with_one_that_ended() {
    let mut page = Page::open(&too_large());
    page.send(Command::Compare(None));
    page.send(Command::Edit(Edit::Write(page.work().text.replace("500000", "5").into())));
    page.seek(1_000);
    assert!(page.hint().starts_with("Run A stops at"), "{}", page.hint());
    assert!(page.scene().outcomes.is_empty());
}
