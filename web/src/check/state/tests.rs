use super::*;

fn checking() -> State {
    let mut state = State::default();
    state.obey(Action::Example("acks=all"));
    state
}

#[test]
fn a_reply_about_earlier_settings_is_not_shown() {
    let mut state = checking();
    let search = state.job.serial;
    state.obey(Action::Type(0, "acks=0".into()));
    state.obey(Action::Reply(search, Reply::Checked(Box::default())));
    assert_eq!((state.request().searches, &state.phase), (false, &Phase::Idle));

    state.obey(Action::Check);
    state.obey(Action::Reply(state.job.serial, Reply::Checked(Box::default())));
    assert_eq!((state.request().searches, &state.phase), (true, &Phase::Done));
}

#[test]
fn a_limit_on_downtime_checks_again_with_it() {
    let mut state = checking();
    let serial = state.job.serial;
    state.obey(Action::MaxOutage(Some(30)));
    assert!(state.job.serial > serial && state.is_searching());
    assert_eq!(state.request().max_outage, Some(30));
}

#[test]
fn the_playgrounds_scenario_replaces_only_its_own_earlier_form() {
    assert!(!checking().can_take_scenario("seed = 1"));
    let mut state = State::default();
    state.obey(Action::Scenario("seed = 1".into()));
    assert!(state.is_searching() && !state.can_take_scenario("seed = 1"));
    assert!(state.can_take_scenario("seed = 2"));
}

#[test]
fn check_leaves_a_running_search_alone() {
    let mut state = checking();
    let job = state.job;
    state.obey(Action::Check);
    assert_eq!(state.job, job);
}

#[test]
fn a_worker_that_stops_leaves_what_it_found_and_no_finished_answer() {
    let mut state = checking();
    state.obey(Action::Reply(state.job.serial, Reply::Partial(Box::default())));
    state.obey(Action::Reply(state.job.serial, Reply::Failed("why".into())));
    assert_eq!((state.report.is_some(), state.phase), (true, Phase::Failed("why".into())));
}

#[test]
fn a_new_rate_keeps_the_answer_and_changes_nothing_else_in_the_request() {
    let mut state = checking();
    state.obey(Action::Reply(state.job.serial, Reply::Checked(Box::default())));
    let before = state.request();
    state.obey(Action::Rate("5000".into()));
    assert!(state.report.is_some() && state.is_searching());
    assert_eq!(state.request(), Request { rate: "5000".into(), ..before });

    let job = state.job;
    state.obey(Action::Rate("50".into()));
    assert_eq!(state.job, job, "a busy worker is left to finish");
    state.obey(Action::Reply(job.serial, Reply::Checked(Box::default())));
    assert!(state.is_searching() && state.job != job && state.request().rate == "50");
}
