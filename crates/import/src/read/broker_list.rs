//! The brokers and the voters that `kafka-broker-api-versions`, `kafka-cluster list-endpoints`
//! and `kafka-metadata-quorum describe` print.

use std::collections::BTreeSet;

use super::{Part, Reader};
use crate::Place;
use crate::facts::Located;

/// The lines of `describe --status` that say nothing to us.
const STATUS: &[&str] = &[
    "ClusterId:",
    "CurrentObservers:",
    "HighWatermark:",
    "LeaderEpoch:",
    "LeaderId:",
    "MaxFollowerLag:",
    "MaxFollowerLagTimeMs:",
];

#[derive(Clone, Copy)]
enum Table {
    Endpoints,
    Replication,
    Versions,
}

/// `[1,2,3]`, or from 3.9 `[{"id": 1, "endpoints": [...]}, ...]`.
fn voter_ids(list: &str) -> BTreeSet<u32> {
    let number = |text: &str| {
        let text = text.trim_start_matches([' ', '[', ':']);
        text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    match list.contains('{') {
        true => list.split("\"id\"").skip(1).filter_map(number).collect(),
        false => list.split(',').filter_map(number).collect(),
    }
}

impl Reader<'_> {
    /// Returns the text with the tools' lines blank.
    pub(super) fn roster(&mut self, part: Part) -> String {
        let mut rest = String::new();
        let mut table = None;
        let has_status = part.text.contains("CurrentVoters:");
        for (index, line) in part.text.lines().enumerate() {
            let words: Vec<&str> = line.split_whitespace().take(16).collect();
            let id = words.first().and_then(|it| it.parse::<u32>().ok());
            let at = || part.place(index);
            match (&words[..], table, id) {
                ([], ..) => {}
                (["ID", "HOST", "PORT", "RACK", ..], ..) => table = Some(Table::Endpoints),
                (["NodeId", .., "Status"], ..) => table = Some(Table::Replication),
                (["CurrentVoters:", ..], ..) => {
                    let ids = voter_ids(line.split_once(':').unwrap_or_default().1);
                    ids.into_iter().for_each(|id| self.list_voter(id, at()));
                }
                ([label, ..], ..) if has_status && STATUS.contains(label) => {}
                ([.., "controller"], Some(Table::Endpoints), Some(_)) => {}
                ([_, _, _, rack, ..], Some(Table::Endpoints), Some(id)) => {
                    // With no rack, the column may be empty.
                    let is_next_column = ["fenced", "unfenced", "broker"].contains(rack);
                    self.list_broker(id, if is_next_column { "null" } else { rack }, at());
                }
                ([.., "Leader" | "Follower"], Some(Table::Replication), Some(id)) => {
                    self.list_voter(id, at());
                }
                ([.., "Observer"], Some(Table::Replication), Some(_)) => {}
                ([_, "(id:", id, "rack:", ..], ..) => {
                    let rack = line.split_once("rack:").unwrap_or_default().1;
                    let rack = rack.split(')').next().and_then(|it| it.split(" isFenced").next());
                    if let Ok(id) = id.parse() {
                        self.list_broker(id, rack.unwrap_or_default().trim(), at());
                    }
                    table = Some(Table::Versions);
                }
                ([first, ..], Some(Table::Versions), _) if first.ends_with("):") => {}
                ([")"], Some(Table::Versions), _) => {}
                _ => {
                    table = None;
                    rest += line;
                }
            }
            rest.push('\n');
        }
        rest
    }

    fn list_broker(&mut self, id: u32, rack: &str, at: Place) {
        let cluster = &mut self.facts.cluster;
        cluster.broker_ids.entry(id).or_insert_with(|| at.clone());
        let value = Some(rack.to_owned()).filter(|it| !matches!(it.as_str(), "" | "null"));
        cluster.layout.listed.insert(id, Located { value, at });
    }

    fn list_voter(&mut self, id: u32, at: Place) {
        let cluster = &mut self.facts.cluster;
        cluster.zookeeper.get_or_insert(Located { value: false, at: at.clone() });
        cluster
            .layout
            .voters
            .get_or_insert(Located { value: BTreeSet::new(), at })
            .value
            .insert(id);
    }
}
