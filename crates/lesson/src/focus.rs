//! What a step highlights in the picture.

use highwater_audit::Count;
use highwater_replay::Run;
use highwater_scenario::teaching::Step;
use highwater_scenario::text::one_line;
use highwater_scenario::{BrokerId, Error, Node, Partition, Plan, TopicId};

use crate::cue::{Cue, Sighting};
use crate::{MAX_EVENTS, placeholder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Node(Node),
    Count(Count),
    /// One of [`MARKS`].
    Mark(&'static str),
    /// Its logs are opened.
    Partition(Partition),
}

/// The parts of the open partition's picture that a step can name.
const MARKS: [&str; 6] = ["isr", "high-watermark", "committed", "lost", "offsets", "logs"];

/// What the step names in `show`, or else what its cue is about, and each count that it quotes.
pub(crate) fn of(step: &Step, cue: &Cue, seen: &Sighting, run: &Run) -> Result<Vec<Focus>, Error> {
    let quoted = placeholder::names(&step.say);
    let quoted = quoted.filter_map(|name| Count::from_field(name.rsplit('.').next()?));
    let mut all: Vec<Focus> = quoted.map(Focus::Count).collect();
    if step.show.is_empty() {
        all.extend(seen.who.map(Focus::Node));
        all.extend(match cue.word {
            "isr" | "committed" => mark(cue.word),
            "truncated" | "end" if all.contains(&Focus::Count(Count::Lost)) => mark("lost"),
            _ => None,
        });
        return Ok(all);
    }
    // The picture shows the whole of this instant. At the start, that is when partitions appear.
    let mut shown = run.clone();
    shown.advance(run.now(), &mut { MAX_EVENTS });
    let snapshot = shown.world().snapshot();
    let partitions = snapshot.partitions.iter().map(|it| {
        (it.partition, it.state.leader, it.replicas.iter().map(|it| it.broker).collect())
    });
    let active = snapshot.quorum.as_ref().map_or(Some(Node::Controller), |it| it.active);
    let known = names(run.plan(), seen.who, active, partitions);
    for name in &step.show {
        let found = known.iter().find(|(known, _)| known == name).ok_or_else(|| {
            let cause = format!("there is no `{}` to show at this step", one_line(name));
            Error::new(cause, "Show something else, or change the cue.").under("show")
        })?;
        all.extend(&found.1);
    }
    Ok(all)
}

/// The names in `show` that mean nothing at any moment of the run.
pub(crate) fn unknown(step: &Step, plan: &Plan) -> Vec<Error> {
    let partitions = (0..).map(TopicId).zip(plan.topics.iter()).flat_map(|(topic, spec)| {
        (0..spec.assignment.len() as u16)
            .map(move |index| (Partition { topic, index }, None, vec![]))
    });
    let known = names(plan, Some(Node::Controller), None, partitions);
    let known: Vec<&str> = known.iter().map(|(name, _)| name.as_str()).collect();
    let unknown = step.show.iter().filter(|name| !known.contains(&name.as_str()));
    unknown.map(|name| Error::unknown("thing to show", name, &known)).collect()
}

fn mark(name: &str) -> Option<Focus> {
    MARKS.into_iter().find(|mark| *mark == name).map(Focus::Mark)
}

/// Everything that `show` can name, given the partitions that exist, their leaders and their replicas.
fn names(
    plan: &Plan,
    who: Option<Node>,
    active: Option<Node>,
    partitions: impl Iterator<Item = (Partition, Option<BrokerId>, Vec<BrokerId>)>,
) -> Vec<(String, Vec<Focus>)> {
    let broker = |id| Focus::Node(Node::Broker(id));
    let mut known: Vec<_> = MARKS.map(|name| (name.to_owned(), vec![Focus::Mark(name)])).into();
    known.extend(who.map(|who| ("who".to_owned(), vec![Focus::Node(who)])));
    let voters = plan.voters.iter().copied().map(Focus::Node);
    known.push(("controller".to_owned(), voters.clone().collect()));
    known.extend((1..).zip(voters).map(|(id, it)| (format!("controller:{id}"), vec![it])));
    known.push(("active_controller".to_owned(), active.map(Focus::Node).into_iter().collect()));
    let others = plan.nodes().filter(|it| !matches!(it, Node::Controller | Node::Voter(_)));
    known.extend(others.map(|it| (plan.target_of(it).to_string(), vec![Focus::Node(it)])));
    for (partition, leader, replicas) in partitions {
        let name = plan.partition_name(partition);
        let followers = replicas.into_iter().filter(|id| Some(*id) != leader);
        let leaders = || leader.map(broker).into_iter().collect();
        known.push((format!("partition:{name}"), vec![Focus::Partition(partition)]));
        known.push((format!("leader:{name}"), leaders()));
        known.push((format!("followers:{name}"), followers.map(broker).collect()));
        for group in plan.groups.iter().filter(|group| group.home == partition) {
            known.push((format!("coordinator:{}", group.name), leaders()));
        }
    }
    known
}
