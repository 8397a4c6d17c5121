//! Which rack each broker and controller is in.

use highwater_scenario::{Error, Node, Plan, Scenario};

fn letter(place: u16) -> String {
    char::from(b'a' + place as u8).to_string()
}

/// By broker, dealt out in turn.
pub fn spread(count: u16, brokers: u16) -> Vec<String> {
    (0..brokers).filter(|_| count > 0).map(|broker| letter(broker % count.min(26))).collect()
}

/// Those of the brokers, and then those that hold only controllers.
pub fn all(plan: &Plan) -> Vec<String> {
    distinct(&[&plan.racks[..], &plan.voter_racks].concat()).into_iter().cloned().collect()
}

pub fn members(plan: &Plan, rack: &str) -> Vec<Node> {
    plan.processes().filter(|node| plan.rack_of(*node) == Some(rack)).collect()
}

/// Those that get a button under the picture: all of them, once one holds several brokers.
pub fn shared(plan: &Plan) -> Vec<String> {
    let is_shared = distinct(&plan.racks).len() < plan.racks.len();
    if is_shared { all(plan) } else { Vec::new() }
}

/// A name for one more rack.
pub fn unused(plan: &Plan) -> Option<String> {
    // Without racks, `a` is for the nodes that stay where they are.
    let racks = all(plan);
    (u16::from(racks.is_empty())..26).map(letter).find(|name| !racks.contains(name))
}

/// Puts a broker or a separate controller in a rack. If its kind had none, the rest get the first.
pub fn place(scenario: &mut Scenario, node: Node, rack: &str) -> Result<(), Error> {
    let plan = scenario.plan()?;
    let (cluster, first) = (&mut scenario.cluster, all(&plan).into_iter().next());
    let (racks, count, place) = match (node, plan.voter_of(node)) {
        (Node::Broker(id), _) => (&mut cluster.racks, plan.brokers.into(), id.index()),
        (_, Some(voter)) => {
            cluster.controller_racks.clone_from(&plan.voter_racks);
            (&mut cluster.controller_racks, plan.voters.len(), voter.index())
        }
        _ => return Ok(()),
    };
    racks.resize(count, first.unwrap_or_else(|| letter(0)));
    racks.get_mut(place).into_iter().for_each(|own| rack.clone_into(own));
    Ok(())
}

pub fn distinct(names: &[String]) -> Vec<&String> {
    let is_first = |(index, name): &(usize, &String)| !names[..*index].contains(name);
    names.iter().enumerate().filter(is_first).map(|(_, name)| name).collect()
}
