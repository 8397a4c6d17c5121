//! A run that goes on under another plan must be the run that this plan makes from the start.

use std::rc::Rc;

use highwater_replay::Run;
use highwater_scenario::{Instant, Plan, Scenario, Span};

/// A broker is cut off at 8 s. `producer` and `event` are more lines for those tables.
fn plan(duration: &str, producer: &str, event: &str) -> Rc<Plan> {
    let text = format!(
        "version = 1\nduration = '{duration}'\n\
         [[topics]]\nname = 'orders'\nreplication_factor = 3\n\
         [[producers]]\nname = 'checkout'\ntopic = 'orders'\nrate = 2\n{producer}\n\
         [[consumers]]\nname = 'billing'\ntopic = 'orders'\nconfig.group.id = 'billing'\n\
         [[events]]\nat = '8s'\ndo = 'cut'\ntarget = 'broker:1'\nfor = '20s'\n\
         [[events]]\n{event}"
    );
    Rc::new(Scenario::parse(&text).unwrap().plan().unwrap())
}

const CRASH: &str = "at = '12s'\ndo = 'crash'\ntarget = 'broker:2'\nfor = '5s'";

/// Just before the second event.
fn begun(plan: Rc<Plan>) -> Run {
    let mut run = Run::new(plan);
    assert!(run.advance(Instant::ZERO + Span::seconds(12) - Span(1), &mut { u64::MAX }));
    run
}

#[test]
fn a_branch_ends_as_a_run_from_the_start_does() {
    let transacts = |count| format!("count = {count}\nconfig.transactional.id = 'till'");
    let first = plan("40s", &transacts(25), CRASH);
    let (run, unbranched) = (begun(first.clone()), Run::complete(first).unwrap());
    for event in [
        "at = '12s'\ndo = 'wipe'\ntarget = 'broker:3'\nfor = '1s'",
        "at = '12s'\ndo = 'pause'\ntarget = 'consumer:billing'\nfor = '50s'",
        "at = '30s'\ndo = 'roll'",
    ] {
        let other = plan("90s", &transacts(100), event);
        let mut branch = run.branch(&other).unwrap();
        assert!(branch.advance(other.end(), &mut { u64::MAX }));
        let whole = Run::complete(other).unwrap();
        assert_eq!(branch.report(), whole.report(), "{event}");
        assert_ne!(branch.audit().digest(), unbranched.audit().digest());
    }
}

#[test]
fn there_is_no_branch_to_a_plan_that_would_have_run_otherwise() {
    let run = begun(plan("40s", "count = 60", CRASH));
    assert!(run.branch(&plan("40s", "count = 25", CRASH)).is_some());
    for other in [
        plan("40s", "count = 24", CRASH),
        plan("40s", "count = 60\nconfig.acks = 1", CRASH),
        plan("40s", "count = 60", &CRASH.replace("12s", "11s")),
        plan("10s", "count = 60", CRASH),
    ] {
        assert!(run.branch(&other).is_none());
    }
}
