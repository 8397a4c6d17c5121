//! Chooses the wait to tell of, among all that the other files find.

use highwater_replay::{Notebook, Timeline};
use highwater_scenario::Node;
use highwater_scenario::plan::{Action, Target};
use highwater_sim::view::Snapshot;

use super::run_view::RunView;
use super::{RECENT, Wait, brokers, changes, consumers, faults, operations, producers, retention};

type Finder = fn(&RunView) -> Option<Wait>;

/// Causes come before their effects, and what lasts for minutes comes last.
const FINDERS: [Finder; 18] = [
    brokers::controller,
    operations::full_disk,
    brokers::unnoticed,
    operations::roll,
    brokers::leaderless,
    consumers::session,
    producers::below_min_isr,
    producers::stalled,
    producers::open_transaction,
    operations::reassignment,
    consumers::gathering,
    changes::poison,
    faults::passed,
    faults::idle_link,
    changes::added_partitions,
    operations::uncleaned,
    retention::undeleted,
    brokers::preferred_leader,
];

/// The wait that matters most at the playhead. `snapshot` is that of `timeline.current()`.
pub fn waiting(timeline: &Timeline, snapshot: &Snapshot) -> Option<Wait> {
    let (world, notes) = (timeline.current().world(), timeline.notes());
    // Once the notebook is full, a missing note proves nothing.
    let known = notes.get(Notebook::CAPACITY - 1).map_or(timeline.surveyed(), |note| note.at);
    let (past, future) = notes.split_at(notes.partition_point(|note| note.at <= world.now()));
    let run = RunView {
        plan: world.plan(),
        config: world.config(),
        now: world.now(),
        future: &future[..future.partition_point(|note| note.at <= known)],
        world,
        snapshot,
        past,
        known,
    };
    about_latest_event(&run).iter().chain(&FINDERS).find_map(|find| find(&run))
}

/// What someone has just done goes before any older trouble.
fn about_latest_event(run: &RunView) -> &'static [Finder] {
    let latest = run.plan.events.iter().rfind(|event| event.at <= run.now);
    let Some(event) = latest.filter(|event| run.now - event.at < RECENT) else { return &[] };
    match (&event.action, event.targets.first()) {
        (Action::Poison, _) => &[changes::poison],
        (Action::AddPartitions { .. }, _) => &[changes::added_partitions],
        (Action::Set(config), _) if retention::is_changed(run, config, event.at) => {
            &[brokers::controller, retention::undeleted]
        }
        (_, Some(Target::Node(Node::Consumer(_)))) => &[consumers::session],
        (_, Some(Target::Node(Node::Producer(_)))) => {
            &[producers::stalled, producers::open_transaction]
        }
        _ => &[],
    }
}
