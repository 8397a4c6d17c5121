//! How many nodes vote, and whether they are the brokers themselves.

use highwater_scenario::limits;

use super::Builder;
use super::processes::{NodeProcess, NodeSettings};
use crate::choices::{self, assumed};
use crate::merge::Merged;
use crate::{Caveat, CaveatKind, Error, Place, ValueSource, placeholder};

const UNKNOWN: &str = "unknown";

pub struct Quorum {
    pub size: u16,
    pub combined: bool,
    pub at: Place,
}

impl Quorum {
    pub fn majority(&self) -> usize {
        usize::from(self.size) / 2 + 1
    }
}

/// The number of voters that the files give, why, and where.
fn size(
    sources: NodeSettings,
    processes: &[NodeProcess],
    zookeeper: bool,
) -> Option<(usize, ValueSource, Place)> {
    let voters = processes.iter().filter(|it| it.votes).count();
    let in_file = |at: &Place| Some((voters, ValueSource::File(at.clone()), at.clone()));
    if let Some(list) = sources.voters().filter(|_| !zookeeper) {
        return in_file(&list.at);
    }
    let mut groups = sources.facts.layout.groups.values().filter(|it| it.votes);
    if groups.clone().any(|it| it.size.is_none()) {
        return None;
    }
    if let Some(group) = groups.next().filter(|_| voters > 0) {
        return in_file(&group.at);
    }
    let key = if zookeeper { "zookeeper.connect" } else { "controller.quorum.bootstrap.servers" };
    let hosts = |list: &str| list.split(',').filter(|it| !it.trim().is_empty()).count();
    let lists =
        sources.all(key).filter(|it| it.value.contains(',') || !placeholder::is_open(&it.value));
    let list = lists.min_by_key(|it| hosts(&it.value))?;
    let why = format!("one for each address at {}", list.at);
    Some((hosts(&list.value).max(voters).max(1), ValueSource::Assumed(why), list.at.clone()))
}

impl Builder<'_> {
    /// Leaves exactly the quorum's voters voting. Nothing if the files do not give it.
    pub(super) fn quorum(
        &mut self,
        sources: NodeSettings,
        processes: &mut Vec<NodeProcess>,
        is_managed: bool,
        merged: &mut Merged,
    ) -> Result<Option<Quorum>, Error> {
        let zookeeper = self.platform.zookeeper;
        processes.iter_mut().for_each(|it| it.votes &= !(zookeeper && it.is_broker));
        let stated = size(sources, processes, zookeeper).filter(|_| !is_managed);
        let most = limits::CONTROLLERS.most as usize;
        let fallback = match &stated {
            Some((size, _, at)) if *size > most => assumed(
                most.to_string(),
                &format!("no more of the {size} at {at} can be simulated"),
            ),
            Some((size, source, _)) => (size.to_string(), source.clone()),
            None if is_managed => assumed(
                UNKNOWN.into(),
                "the service runs them, and is taken to keep their quorum when a broker or a zone fails",
            ),
            None => assumed(
                UNKNOWN.into(),
                "no file gives their number, so their quorum is taken to outlast any broker",
            ),
        };
        let parse = |text: &str| {
            let is_size = text.parse().is_ok_and(|it| (1..=most).contains(&it));
            let remedy = format!("Write a whole number from 1 to {most}, or {UNKNOWN}.");
            if is_size || text == UNKNOWN { Ok(text.to_owned()) } else { Err(remedy) }
        };
        let answer = self.assumptions.ask(choices::CONTROLLERS, fallback, Vec::new(), parse)?;
        let Ok(size) = answer.parse::<u16>() else {
            let mut roles = sources.all("process.roles").map(|it| &it.at);
            let group = sources.facts.layout.groups.values().find(|it| it.votes);
            if let Some(at) = group.map(|it| &it.at).or(roles.next())
                && processes.iter().any(|it| it.votes && it.is_broker)
                && !self.assumptions.is_answered(choices::CONTROLLERS.0)
            {
                let message = "Brokers are controllers too, and these files do not say how many vote, so losing one may lose the quorum. Add controller.quorum.voters or the output of `kafka-metadata-quorum describe --status`, or assume controllers=3.";
                merged.add_caveat(Caveat::new(CaveatKind::Outage, at, message));
            }
            processes.iter_mut().for_each(|it| it.votes = false);
            return Ok(None);
        };
        let at = stated.map_or_else(Place::of_choices, |it| it.2);
        let mut quorum = Quorum { size, combined: false, at };
        quorum.combined = !zookeeper && self.is_combined(sources, &quorum, processes, merged)?;
        let is_chosen = self.assumptions.is_answered(choices::COMBINED.0);
        seat_voters(&quorum, processes, is_chosen);
        Ok(Some(quorum))
    }

    /// A quorum that the files have, and whose size cannot be read, may lie in any zone.
    pub(super) fn doubt_unreadable_quorum(&self, sources: NodeSettings, merged: &mut Merged) {
        let keys = [
            "controller.quorum.voters",
            "controller.quorum.bootstrap.servers",
            "zookeeper.connect",
        ];
        let lists = keys.into_iter().flat_map(|key| sources.all(key)).map(|it| &it.at);
        let groups = sources.facts.layout.groups.values().filter(|it| it.votes).map(|it| &it.at);
        if let Some(at) = lists.chain(groups).next()
            && !self.assumptions.is_answered(choices::CONTROLLERS.0)
        {
            let message = "The number of controllers cannot be read here, and one zone may hold their majority. Assume controllers=3 and controller-racks=3 if they are in three.";
            merged.add_caveat(Caveat::new(CaveatKind::Zones, at, message));
        }
    }

    fn is_combined(
        &mut self,
        sources: NodeSettings,
        Quorum { size, at, .. }: &Quorum,
        processes: &[NodeProcess],
        merged: &mut Merged,
    ) -> Result<bool, Error> {
        let count = |is: fn(&&NodeProcess) -> bool| processes.iter().filter(is).count();
        let (both, apart) =
            (count(|it| it.votes && it.is_broker), count(|it| it.votes && !it.is_broker));
        let (brokers, size) = (count(|it| it.is_broker), usize::from(*size));
        let is_mixed = both > 0 && (apart > 0 || size > brokers);
        let fallback = match (both, apart) {
            _ if is_mixed => assumed(
                "no",
                &format!(
                    "only {both} of the {size} are brokers, and a mixed quorum is simulated as separate controllers"
                ),
            ),
            (0, 1..) if sources.show_all_roles() => ("no", ValueSource::File(at.clone())),
            (0, _) => assumed("no", "no file says that a broker votes"),
            _ => ("yes", ValueSource::File(at.clone())),
        };
        let options: &[&str] = if size <= brokers { &["yes", "no"] } else { &["no"] };
        let combined = self.assumptions.pick(choices::COMBINED, fallback, options)? == "yes";
        if is_mixed && size < 3 && !self.assumptions.is_answered(choices::COMBINED.0) {
            let message = "One of the two controllers is a broker, so losing it loses the quorum, and a mixed quorum is not simulated. Run three controllers.";
            let caveat = Caveat::new(CaveatKind::Outage, at, message);
            merged.add_caveat(caveat.settled_by(choices::COMBINED.0, "yes"));
        }
        Ok(combined)
    }
}

/// Keeps the voters that the files give, as far as they fit the quorum, and makes up the rest.
fn seat_voters(quorum: &Quorum, processes: &mut Vec<NodeProcess>, is_chosen: bool) {
    let mut missing = quorum.size;
    for process in processes.iter_mut() {
        let fits = process.is_broker == quorum.combined || !is_chosen;
        process.votes &= fits && missing > 0;
        missing -= u16::from(process.votes);
    }
    for _ in 0..missing {
        match processes.iter_mut().find(|it| quorum.combined && it.is_broker && !it.votes) {
            Some(broker) => broker.votes = true,
            None => processes.push(NodeProcess { votes: true, ..NodeProcess::default() }),
        }
    }
    processes.retain(|it| it.is_broker || it.votes);
}
