//! The controllers: which processes vote, and in which racks they are.

use super::checks::check_name;
use crate::error::{ErrorPath, quote, refuse};
use crate::scenario::Cluster;
use crate::{BrokerId, Error, Node, VoterId, limits};

pub(super) fn voters(cluster: &Cluster, zookeeper: bool) -> Result<Vec<Node>, Error> {
    let (count, path) = (cluster.controllers.unwrap_or(1), "cluster.controllers");
    refuse(count == 0, path, "a cluster cannot run with no controllers", "Write 1, 3 or 5.")?;
    limits::CONTROLLERS.check(count.into()).under(path)?;
    if !cluster.combined {
        let voters = (1..=count).map(|id| Node::Voter(VoterId(id)));
        return Ok(if count == 1 { vec![Node::Controller] } else { voters.collect() });
    }
    refuse(
        zookeeper,
        "cluster.combined",
        "ZooKeeper does not run in a broker's process",
        "Remove `combined`, or use KRaft.",
    )?;
    refuse(
        count > cluster.brokers,
        path,
        &format!("{count} combined controllers need {count} brokers, not {}", cluster.brokers),
        "Add brokers, or remove `combined`.",
    )?;
    Ok((1..=count).map(|id| Node::Broker(BrokerId(id))).collect())
}

/// By voter, or empty if they are in no rack.
pub(super) fn racks(cluster: &Cluster, of_brokers: &[String]) -> Result<Vec<String>, Error> {
    let (given, path) = (&cluster.controller_racks, "cluster.controller_racks");
    let count = usize::from(cluster.controllers.unwrap_or(1));
    if cluster.combined {
        let cause = "a combined controller is in its broker's rack";
        refuse(!given.is_empty(), path, cause, "Remove `controller_racks`.")?;
        return Ok(of_brokers.iter().take(count).cloned().collect());
    }
    if given.is_empty() {
        let is_first = |(place, rack): &(usize, &String)| !of_brokers[..*place].contains(rack);
        let distinct = of_brokers.iter().enumerate().filter(is_first).map(|(_, rack)| rack.clone());
        return Ok(distinct.cycle().take(cluster.controllers.unwrap_or(0).into()).collect());
    }
    refuse(
        given.len() != count,
        path,
        &format!("there are {} racks for {count} controllers", given.len()),
        "Name each controller's rack, in order; a name may repeat.",
    )?;
    for (index, rack) in given.iter().enumerate() {
        check_name(rack).at(path, index)?;
        // It would be a zone of its own, which no outage of the brokers' zone would touch.
        let twin = of_brokers.iter().find(|it| it.eq_ignore_ascii_case(rack));
        if let Some(twin) = twin.filter(|_| !of_brokers.contains(rack)) {
            let cause = format!("{} differs from a broker's rack only in letter case", quote(rack));
            return Err(Error::new(cause, format!("Write {}.", quote(twin)))).at(path, index);
        }
    }
    Ok(given.clone())
}
