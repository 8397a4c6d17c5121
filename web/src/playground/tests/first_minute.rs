//! What a newcomer sees first, and the hints that lead on from there.

use highwater_audit::Count;
use highwater_scenario::LinkFault;

use super::*;

/// A crash is harmless only if the next leader has just fetched all that was acknowledged.
#[test]
fn crashing_the_opening_leader_nearly_always_loses_a_record_and_acks_all_never_does() {
    let times: Vec<u64> = (4_400..24_000).step_by(197).collect();
    let mut losing = 0;
    for &millis in &times {
        let mut page = Page::crashed_at(millis);
        losing += usize::from(page.report().lost > 0);
        page.set(PRODUCER, "acks", "all");
        assert_eq!(page.player.playhead(), at(millis + 15_000));
        assert_eq!(page.report().lost, 0, "acks=all, crash at {millis} ms");
    }
    println!("{losing} of {} crashes lose a record", times.len());
    assert!(losing * 100 >= times.len() * 88);
}

#[test]
fn acks_all_is_quick_and_never_unavailable_without_a_fault() {
    let mut page = Page::opening();
    page.set(PRODUCER, "acks", "all");
    page.seek(40_000);
    let price = page.report().price;
    assert!(price.ack_max < Span::seconds(2), "{price:?}");
    assert_eq!(price.unavailable, Span::ZERO);
    assert_eq!(page.scene().main.summary.verdict.tone, Tone::Good);
}

#[test]
fn records_on_their_way_to_the_followers_are_not_shown_as_harm_when_the_run_ends() {
    let shows_stranded = |page: &mut Page| {
        page.seek(40_000);
        assert!(page.report().stranded > 0);
        page.scene().main.summary.counts.iter().any(|(count, _)| *count == Count::Stranded)
    };
    let mut page = Page::opening();
    page.set(PRODUCER, "count", "9000");
    assert!(!shows_stranded(&mut page));

    page.seek(8_000);
    page.act(CRASH, broker(2));
    page.act(CRASH, broker(3));
    assert!(shows_stranded(&mut page));
}

#[test]
fn a_dead_leader_is_unavailable_under_acks_1() {
    let unavailable = Page::crashed_at(5_000).report().price.unavailable;
    assert!((Span::seconds(7)..Span::seconds(11)).contains(&unavailable), "{unavailable:?}");
}

#[test]
fn the_loss_shows_within_ten_seconds_of_the_click() {
    let scene_period = Span::millis(80);
    for millis in [4_400, 4_700, 5_300, 8_000] {
        let mut page = Page::opening();
        page.seek(millis);
        page.act(CRASH, broker(1));
        let shows_loss = (0..Span::seconds(10).0 / scene_period.0).any(|_| {
            let counts = &page.scene().main.summary.counts;
            page.player.advance(page.state.transport.pace, scene_period);
            counts.iter().any(|&(count, value)| count == Count::Lost && value > 0)
        });
        assert!(shows_loss, "crash at {millis} ms");
    }
}

#[test]
fn the_remedy_for_a_loss_is_found_by_running_again() {
    let mut page = Page::crashed_at(8_000);
    let fix = page.scene().fix.unwrap();
    assert_eq!(fix.label, "acks=all");
    page.send(Command::Edit(Edit::Replace(fix.scenario.clone())));
    assert_eq!(page.report().lost, 0);
}

#[test]
fn a_harmless_crash_and_acks_0_are_not_left_to_look_safe() {
    let mut page = Page::crashed_at(10_480);
    page.set(PRODUCER, "rate", "1");
    page.scene();
    assert_eq!(page.report().lost, 0);
    assert!(page.hint().contains("`acks=1` does not promise that"), "{}", page.hint());

    let mut page = Page::opening();
    page.set(PRODUCER, "acks", "0");
    assert!(page.scene().main.summary.verdict.detail.ends_with("acknowledged once it is sent."));
}

#[test]
fn a_harmless_crash_is_called_luck_only_while_records_were_at_risk() {
    let mut crashes = (4_400..24_000).step_by(197).map(Page::crashed_at);
    let mut lucky = crashes.find_map(|mut page| (page.report().lost == 0).then_some(page)).unwrap();
    assert!(lucky.hint().ends_with("That was luck."), "{}", lucky.hint());

    let (before_the_first, mut after_the_last) =
        (Page::crashed_at(2_000), Page::crashed_at(20_000));
    after_the_last.set(PRODUCER, "count", "100");
    for mut page in [before_the_first, after_the_last] {
        let report = page.report();
        assert!(report.acked > 0 && report.lost == 0);
        assert!(!page.hint().contains("This time"), "{}", page.hint());
    }
}

#[test]
fn a_wait_that_outlasts_the_run_does_not_hide_the_remedy() {
    let mut page = Page::crashed_at(8_000);
    page.act(Action::Start, broker(1));
    page.seek(38_000);
    assert!(page.hint().starts_with("With `acks=all`"), "{}", page.hint());
}

#[test]
fn what_seems_to_do_nothing_says_what_it_waits_for() {
    let mut page = Page::opening();
    page.set(TOPIC, "retention.ms", "10000");
    page.seek(30_000);
    assert!(page.hint().contains("segment"), "{}", page.hint());

    let mut page = Page::opening();
    page.act_on_links(
        Action::Link(LinkFault::Cut),
        broker(1),
        vec![Target::Producer("checkout".into())],
    );
    page.seek(12_000);
    assert!(page.hint().contains("request.timeout.ms"), "{}", page.hint());

    let mut page = Page::opening();
    page.scene();
    page.set(TOPIC, "unclean.leader.election.enable", "true");
    assert!(page.hint().contains("makes no difference to this run"), "{}", page.hint());
}

#[test]
fn a_record_that_is_sent_by_hand_can_be_followed_alone() {
    let mut page = Page::opening();
    page.act(
        Action::Send { count: 1, key: None, tombstone: false },
        Target::Producer("checkout".into()),
    );
    let (label, alone) = page.scene().hint.unwrap().button.unwrap();
    assert_eq!(label, "Follow it alone");
    page.send(alone);
    page.seek(10_000);
    let report = page.report();
    assert_eq!((report.sent, report.count(Count::Processed)), (1, 1));
    assert_eq!(page.state.ui.selected_record().unwrap().index, 0);
}
