//! Turns a recorded timeline into facts. A line is `MILLISECONDS NODE VERB WORDS...`.
//!
//! Logs and high watermarks were polled, so their facts come up to 200 ms late. That can blur the
//! audit's causes and invariants, which are therefore not compared, but not a record's fate.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use highwater_history::{
    Abandonment, CommitKind, Departure, Election, Entry, Exit, Fact, LeaderEpoch, Leadership, Move,
    Offset, Pid, Placement, RecordId, RecordSource, Truncation,
};
use highwater_scenario::{
    BrokerId, Commit, ConsumerId, GroupId, Instant, LinkFault, Node, Outage, Partition, Plan, Span,
};

use crate::errors::error;
use crate::names::{self, parse_node, parse_partition, parse_record};
use crate::script::internal_partition;

pub type History = Vec<(Instant, Fact)>;

pub fn history(plan: &Plan, timeline: &[String]) -> Result<History> {
    let mut reader = Reader {
        plan,
        now: Instant::ZERO,
        history: Vec::new(),
        active: Some(plan.voters[0]),
        states: BTreeMap::new(),
        ends: BTreeMap::new(),
        written: BTreeMap::new(),
        readers: BTreeMap::new(),
        generations: BTreeMap::new(),
    };
    for line in timeline {
        reader.read(line).with_context(|| format!("in the line `{line}`"))?;
    }
    Ok(reader.history)
}

struct Reader<'a> {
    plan: &'a Plan,
    now: Instant,
    history: History,
    active: Option<Node>,
    states: BTreeMap<Partition, Leadership>,
    ends: BTreeMap<(BrokerId, Partition), Offset>,
    /// What any replica last appended at each offset.
    written: BTreeMap<(Partition, Offset), (LeaderEpoch, Entry)>,
    /// Who was last given each partition. The offsets topic does not say who made a commit.
    readers: BTreeMap<(GroupId, Partition), ConsumerId>,
    /// The place in `history` of each generation's `Rebalanced`.
    generations: BTreeMap<(GroupId, u32), usize>,
}

impl Reader<'_> {
    fn read(&mut self, line: &str) -> Result<()> {
        let words: Vec<&str> = line.split(' ').collect();
        let [millis, node, words @ ..] = &words[..] else { bail!("it is too short") };
        let now = Instant::ZERO + Span::millis(millis.parse()?);
        ensure!(now >= self.now, "it is out of order");
        self.now = now;
        let fact = match *node {
            "-" => Some(self.of_nobody(words)?),
            node => self.of_node(parse_node(self.plan, node)?, words)?,
        };
        let gone = match fact {
            Some(Fact::Down { node, .. }) if self.plan.has_quorum() => self.claim(node, false),
            _ => None,
        };
        self.history.extend(fact.into_iter().chain(gone).map(|fact| (self.now, fact)));
        Ok(())
    }

    /// A voter takes itself for the active controller, or no longer does.
    fn claim(&mut self, voter: Node, claims: bool) -> Option<Fact> {
        (claims != (self.active == Some(voter))).then(|| {
            self.active = claims.then_some(voter);
            Fact::ControllerChanged { active: self.active }
        })
    }

    fn nodes(&self, names: &[&str]) -> Result<Vec<Node>> {
        names.iter().map(|name| parse_node(self.plan, name)).collect()
    }

    fn of_nobody(&self, words: &[&str]) -> Result<Fact> {
        Ok(match *words {
            [verb @ ("event" | "undo"), event, ref nodes @ ..] => Fact::EventFired {
                event: event.parse()?,
                undo: verb == "undo",
                nodes: self.nodes(nodes)?,
            },
            ["roll", event] => Fact::RollStep { event: event.parse()?, broker: None },
            ["roll", event, broker] => {
                Fact::RollStep { event: event.parse()?, broker: Some(self.broker(broker)?) }
            }
            ["commit", group, partition, to, ref transaction @ ..] => {
                let partition = parse_partition(self.plan, partition)?;
                let mut readers = self.readers.iter().filter(|((id, read), _)| {
                    *read == partition && self.plan.groups[id.index()].name == group
                });
                let (_, &consumer) = readers.next().context("no member has had the partition")?;
                let kind = match self.plan.consumers[consumer.index()].driver.commit {
                    _ if !transaction.is_empty() => CommitKind::Transaction,
                    Commit::None => CommitKind::Auto,
                    _ => CommitKind::Manual,
                };
                Fact::Committed { consumer, partition, offset: offset(to)?, kind }
            }
            _ => bail!("the verb is unknown"),
        })
    }

    fn of_node(&mut self, node: Node, words: &[&str]) -> Result<Option<Fact>> {
        Ok(Some(match *words {
            ["started"] => Fact::Started { node },
            ["stopping"] => Fact::Stopping { node },
            ["paused"] => Fact::Paused { node },
            ["resumed"] => Fact::Resumed { node },
            ["down", how] => Fact::Down { node, how: choose(how, &OUTAGES)? },
            ["exiting", "handler"] => Fact::Exiting { node, why: Exit::HandlerThrew },
            ["exiting", "disk_full"] => Fact::Exiting { node, why: Exit::DiskFull },
            ["controller", role] => {
                let claims = choose(role, &[("active", true), ("standby", false)])?;
                return Ok(self.claim(node, claims));
            }
            ["exiting", name] => Fact::Exiting { node, why: Exit::Fatal(error(name)?) },
            ["error", name] => Fact::ErrorReceived { node, error: error(name)? },
            ["healed", ref peers @ ..] => Fact::LinksHealed { node, peers: self.nodes(peers)? },
            ["broken", fault, by, ref peers @ ..] => {
                let slow = LinkFault::Slow { by: Span(by.parse()?) };
                let faults = [
                    ("cut", LinkFault::Cut),
                    ("drop_replies", LinkFault::DropReplies),
                    ("slow", slow),
                ];
                Fact::LinksBroken {
                    node,
                    peers: self.nodes(peers)?,
                    fault: choose(fault, &faults)?,
                }
            }
            ["sent" | "acked" | "failed" | "transaction", ..] => self.of_sender(node, words)?,
            _ => {
                return match node {
                    Node::Controller => self.of_controller(words),
                    Node::Broker(broker) => self.of_broker(broker, words),
                    Node::Consumer(consumer) => self.of_consumer(consumer, words),
                    Node::Producer(_) | Node::Voter(_) => bail!("the verb is unknown"),
                };
            }
        }))
    }

    fn of_controller(&mut self, words: &[&str]) -> Result<Option<Fact>> {
        Ok(Some(match *words {
            ["fenced", id] => Fact::Fenced { broker: self.broker(id)? },
            ["unfenced", id] => Fact::Unfenced { broker: self.broker(id)? },
            ["replicas", name, replicas, adding, removing] => Fact::ReplicasChanged {
                partition: parse_partition(self.plan, name)?,
                state: Box::new(Placement {
                    replicas: self.brokers(replicas)?,
                    adding: self.brokers(adding)?,
                    removing: self.brokers(removing)?,
                }),
            },
            ["partition", name, leader, epoch, isr, elr] => {
                // The internal topics are played with other partition numbers than the plan's.
                let partition = match name.starts_with("__") {
                    true => internal_partition(self.plan, name),
                    false => Some(parse_partition(self.plan, name)?),
                };
                let Some(partition) = partition else { return Ok(None) };
                let state = Leadership {
                    leader: self.brokers(leader)?.pop(),
                    leader_epoch: LeaderEpoch(epoch.parse()?),
                    isr: self.brokers(isr)?,
                    elr: self.brokers(elr)?,
                };
                let before = self.states.insert(partition, state.clone());
                let election = before.and_then(|before| election(&before, &state));
                Fact::PartitionChanged { partition, state: Box::new(state), election }
            }
            _ => bail!("the verb is unknown"),
        }))
    }

    fn broker(&self, id: &str) -> Result<BrokerId> {
        let id = BrokerId(id.parse()?);
        self.plan.broker_ids().find(|&it| it == id).context("there is no such broker")
    }

    fn brokers(&self, set: &str) -> Result<Vec<BrokerId>> {
        set.split(',').filter(|&id| id != "-").map(|id| self.broker(id)).collect()
    }

    fn of_broker(&mut self, broker: BrokerId, words: &[&str]) -> Result<Option<Fact>> {
        let (verb, partition, words) = match words {
            ["disk", "filled"] => return Ok(Some(Fact::DiskFilled { broker })),
            ["disk", "freed"] => return Ok(Some(Fact::DiskFreed { broker })),
            [verb, partition, words @ ..] => (verb, partition, words),
            _ => bail!("it is too short"),
        };
        let partition = parse_partition(self.plan, partition)?;
        Ok(Some(match (*verb, words) {
            ("leads", [epoch]) => {
                Fact::BecameLeader { broker, partition, epoch: LeaderEpoch(epoch.parse()?) }
            }
            ("resigns", []) => Fact::Resigned { broker, partition },
            ("hw", [to]) => Fact::HighWatermark { broker, partition, offset: offset(to)? },
            ("log_start", [to]) => Fact::LogStartMoved { broker, partition, to: offset(to)? },
            ("truncate", [to, why]) => {
                let leader = self.states.get(&partition).and_then(|state| state.leader);
                let reasons = [
                    ("diverged", Truncation::Diverged { leader: leader.unwrap_or(broker) }),
                    ("power", Truncation::PowerLoss),
                    ("disk", Truncation::DiskLoss),
                    ("moved", Truncation::Reassigned),
                ];
                self.ends.insert((broker, partition), offset(to)?);
                Fact::Truncated { broker, partition, to: offset(to)?, why: choose(why, &reasons)? }
            }
            ("compacted", offsets) => {
                for word in offsets {
                    self.compact(broker, partition, offset(word)?)?;
                }
                return Ok(None);
            }
            ("append", [first, epoch, entries @ ..]) => {
                let (first, epoch) = (offset(first)?, LeaderEpoch(epoch.parse()?));
                for (index, entry) in (0..).zip(entries) {
                    self.append(broker, partition, first + index, (epoch, self.entry(entry)?));
                }
                return Ok(None);
            }
            _ => bail!("the verb is unknown"),
        }))
    }

    fn append(
        &mut self,
        broker: BrokerId,
        partition: Partition,
        offset: Offset,
        (epoch, entry): (LeaderEpoch, Entry),
    ) {
        self.ends.insert((broker, partition), offset + 1);
        self.written.insert((partition, offset), (epoch, entry));
        self.history.push((self.now, Fact::Appended { broker, partition, offset, epoch, entry }));
    }

    /// The audit's logs have no holes, so a gap that a replica copies is first appended as the
    /// record that was there.
    fn compact(&mut self, broker: BrokerId, partition: Partition, offset: Offset) -> Result<()> {
        if self.ends.get(&(broker, partition)).is_none_or(|&end| end <= offset) {
            let was =
                self.written.get(&(partition, offset)).context("no replica had that offset")?;
            self.append(broker, partition, offset, *was);
        }
        self.history.push((self.now, Fact::Compacted { broker, partition, offset }));
        Ok(())
    }

    fn entry(&self, word: &str) -> Result<Entry> {
        let (what, pid) = match word.split_once('@') {
            Some((what, pid)) => (what, Some(Pid(pid.parse()?))),
            None => (word, None),
        };
        Ok(match (what, pid) {
            ("commit" | "abort", Some(pid)) => Entry::Marker { pid, commit: what == "commit" },
            _ => Entry::Record { record: parse_record(self.plan, what)?, transaction: pid },
        })
    }

    fn of_sender(&self, node: Node, words: &[&str]) -> Result<Fact> {
        let source = names::source(node)?;
        let id = |index: &str| names::record_of(self.plan, source, index);
        Ok(match (node, words) {
            (Node::Producer(producer), ["sent", index]) => {
                let (record, topic) = (id(index)?, self.plan.producers[producer.index()].topic);
                Fact::Sent { record, topic, key: self.key(record), input: None }
            }
            (Node::Consumer(consumer), ["sent", index, input]) => {
                let topic = self.plan.consumers[consumer.index()].output.context("no output")?;
                let input = parse_record(self.plan, input)?;
                Fact::Sent { record: id(index)?, topic, key: self.key(input), input: Some(input) }
            }
            (_, ["acked", index, partition, at]) => Fact::Acked {
                record: id(index)?,
                partition: parse_partition(self.plan, partition)?,
                offset: (*at != "-").then(|| offset(at)).transpose()?,
            },
            (_, ["failed", index, name]) => {
                Fact::Failed { record: id(index)?, error: error(name)? }
            }
            (_, ["transaction", end]) => {
                Fact::TransactionEnded { source, commit: *end == "commit", timed_out: false }
            }
            _ => bail!("its words do not fit its verb"),
        })
    }

    fn key(&self, record: RecordId) -> Option<u32> {
        let RecordSource::Producer(producer) = record.source else { return None };
        self.plan.producers[producer.index()].key(record.index)
    }

    fn of_consumer(&mut self, consumer: ConsumerId, words: &[&str]) -> Result<Option<Fact>> {
        let plan = self.plan;
        let group = plan.consumers[consumer.index()].group;
        Ok(Some(match *words {
            ["joined", generation] => return Ok(self.joined(consumer, group, generation.parse()?)),
            ["left", "poll_timeout"] => Fact::MemberLeft { consumer, why: Departure::PollTimeout },
            ["assigned", partition] => {
                let partition = parse_partition(plan, partition)?;
                self.readers.insert((group, partition), consumer);
                Fact::Assigned { consumer, partition }
            }
            ["revoked", name] => {
                Fact::Revoked { consumer, partition: parse_partition(plan, name)? }
            }
            ["position", partition, at, why] => {
                let reset = plan.config.consumer(consumer).offset_reset();
                let moves = [
                    ("committed", Move::Committed),
                    ("no_offset", Move::NoOffset(reset)),
                    ("out_of_range", Move::OutOfRange(reset)),
                    ("truncated", Move::Truncated),
                    ("seek", Move::Seek),
                ];
                let (partition, why) = (parse_partition(plan, partition)?, choose(why, &moves)?);
                Fact::Positioned { consumer, partition, offset: offset(at)?, why }
            }
            [verb @ ("delivered" | "processed"), partition, at, record] => {
                let (partition, offset) = (parse_partition(plan, partition)?, offset(at)?);
                let record = parse_record(plan, record)?;
                match verb {
                    "delivered" => Fact::Delivered { consumer, partition, offset, record },
                    _ => Fact::Processed { consumer, partition, offset, record },
                }
            }
            ["abandoned", record, why] => {
                let (record, why) = (parse_record(plan, record)?, choose(why, &ABANDONMENTS)?);
                Fact::Abandoned { consumer, record, why }
            }
            _ => bail!("the verb is unknown"),
        }))
    }

    /// The first member to report a generation makes the fact, and the others join it.
    fn joined(&mut self, consumer: ConsumerId, group: GroupId, generation: u32) -> Option<Fact> {
        let place = *self.generations.entry((group, generation)).or_insert(self.history.len());
        let Some((_, Fact::Rebalanced { members, .. })) = self.history.get_mut(place) else {
            return Some(Fact::Rebalanced { group, generation, members: vec![consumer] });
        };
        members.push(consumer);
        None
    }
}

const OUTAGES: [(&str, Outage); 4] = [
    ("stop", Outage::Stop),
    ("crash", Outage::Crash),
    ("power_off", Outage::PowerOff),
    ("wipe", Outage::Wipe),
];

const ABANDONMENTS: [(&str, Abandonment); 3] = [
    ("handler_threw", Abandonment::HandlerThrew),
    ("batch_dropped", Abandonment::BatchDropped),
    ("commit_failed", Abandonment::CommitFailed),
];

fn choose<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T> {
    let choice = choices.iter().find(|(name, _)| *name == word);
    choice.map(|&(_, value)| value).with_context(|| format!("`{word}` is unknown here"))
}

fn offset(word: &str) -> Result<Offset> {
    Ok(Offset(word.parse::<u32>()?.into()))
}

/// The controller's log does not give the ground of an election; the states around it nearly do.
fn election(before: &Leadership, after: &Leadership) -> Option<Election> {
    let leader = after.leader.filter(|_| after.leader != before.leader)?;
    Some(if before.elr.contains(&leader) {
        Election::Eligible
    } else if !before.isr.contains(&leader) {
        Election::Unclean
    } else if before.leader.is_some_and(|old| after.isr.contains(&old)) {
        Election::Preferred
    } else {
        Election::InSync
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;

    #[test]
    fn a_damaged_line_is_named() {
        let plan = Case::named(&["healthy"]).unwrap().remove(0).plan;
        let lines = [
            ("", "too short"),
            ("4 p0 sent 0", "out of order"),
            ("9 p1 sent 0", "no node `p1`"),
            ("9 p0 sent 4000000000", "no record"),
            ("9 b1 hw orders/3 0", "no partition"),
            ("9 ctl fenced 0", "no such broker"),
            ("9 b1 sent 0", "only clients"),
            ("9 p0 failed 0 Gremlins", "`Gremlins` is unknown"),
        ];
        for (line, cause) in lines {
            let error = history(&plan, &["5 p0 started".into(), line.into()]).unwrap_err();
            let message = format!("{error:#}");
            assert!(message.contains(&format!("`{line}`")) && message.contains(cause), "{message}");
        }
    }
}
