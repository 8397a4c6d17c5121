//! One record's story, from the send to the handler.

use highwater_audit::{Cause, Count, Fate, Harm, Judgement, Outcome, Storage};
use highwater_history::{Abandonment, Fact, LeaderEpoch, Offset, RecordId};
use highwater_replay::Note;
use highwater_scenario::{BrokerId, ConsumerId, Instant, Plan};

use crate::cause::cause_of;
use crate::format::plural;
use crate::names::{broker, consumer, record_name, source};
use crate::note::{abandoned, note};
use crate::verdict::{Tone, tone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Story {
    /// Its fate, in a few words.
    pub title: String,
    pub tone: Tone,
    pub steps: Vec<Step>,
    /// The cause of each harm to it.
    pub why: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub at: Instant,
    pub text: String,
    pub tone: Tone,
}

/// A longer story keeps its beginning and its end.
const MAX_STEPS: usize = 40;

/// `notes` are those of a `Trace` of the record, up to the instant of the judgement.
pub fn story(plan: &Plan, record: RecordId, notes: &[Note], judgement: &Judgement) -> Story {
    let of_count = |count| judgement.harms_of(record).filter(move |harm| harm.count == count);
    let harms: Vec<_> = Count::HARMS.into_iter().flat_map(of_count).collect();
    let mut teller = Teller { plan, copies: Vec::new(), sends: 0, finished_by: Vec::new() };
    let mut steps = Vec::new();
    // What happens around the record is told only up to the last thing that happens to it,
    // unless it is still waiting.
    let mut told = 0;
    let fate = judgement.fate(record);
    let waiting = fate.is_some_and(|fate| {
        fate.outcome == Outcome::Unsettled || fate.storage == Storage::Unreadable
    });
    for it in notes {
        let own = teller.tell(&it.fact);
        let matters = own.is_some() || waiting || harms.iter().any(|harm| harm.at >= it.at);
        let (text, tone) = own.unwrap_or_else(|| (note(plan, it), Tone::Neutral));
        steps.push(Step { at: it.at, text, tone });
        told = if matters { steps.len() } else { told };
    }
    steps.truncate(told);
    if let Some(extra) = steps.len().checked_sub(MAX_STEPS).filter(|&extra| extra > 0) {
        let middle = MAX_STEPS / 2;
        steps.drain(middle..middle + extra);
        steps[middle].text = format!("({} left out.)", plural(extra as u64 + 1, "step"));
        steps[middle].tone = Tone::Neutral;
    }
    let processed = !teller.finished_by.is_empty();
    let (title, tone) = title(fate, harms.first().copied(), processed);
    let unacked = judgement.harms_of(record).filter(|harm| !harm.count.is_harm());
    let why = harms.into_iter().chain(unacked).map(|harm| cause_of(plan, harm)).collect();
    Story { title: title.to_owned(), tone, steps, why }
}

fn title(fate: Option<Fate>, gravest: Option<&Harm>, processed: bool) -> (&'static str, Tone) {
    if let Some(harm) = gravest.filter(|harm| harm.cause != Cause::AwaitingReplication) {
        let title = match harm.count {
            Count::Lost => "Acknowledged, then lost",
            Count::Skipped => "Stored, but never processed",
            Count::Phantom => "Processed, and then gone",
            Count::Duplicated => "Stored more than once",
            Count::Reordered => "Stored out of order",
            Count::OutOfOrder => "Processed out of order",
            Count::Reprocessed => "Processed more than once",
            Count::FailedButWritten => "Failed, yet in the log",
            Count::Stranded => "Acknowledged, but unreadable",
            // These are no harms, so `gravest` has none of them.
            Count::Sent
            | Count::Acked
            | Count::Failed
            | Count::Unsettled
            | Count::Expired
            | Count::Compacted
            | Count::Processed
            | Count::BeforeStart => return title(fate, None, processed),
        };
        return (title, tone(harm.count));
    }
    let Some(fate) = fate else { return ("Not sent", Tone::Neutral) };
    match (fate.outcome, fate.storage) {
        (_, Storage::Aborted) => ("Aborted", Tone::Warning),
        (Outcome::Failed(_), _) => ("Failed, and the application knows", Tone::Warning),
        (Outcome::Unsettled, _) => ("Not acknowledged", Tone::Neutral),
        _ if processed => ("Stored and processed", Tone::Good),
        (_, Storage::Expired) => ("Deleted by retention", Tone::Neutral),
        (_, Storage::Compacted) => ("Removed by compaction", Tone::Neutral),
        (_, Storage::Readable) => ("Stored and readable", Tone::Good),
        (_, Storage::Unreadable) => ("Acknowledged, not yet replicated", Tone::Neutral),
        (_, Storage::OnTheWire | Storage::Nowhere) => {
            ("Acknowledged, still on the wire", Tone::Neutral)
        }
    }
}

struct Teller<'a> {
    plan: &'a Plan,
    copies: Vec<(BrokerId, Offset, LeaderEpoch)>,
    sends: u32,
    finished_by: Vec<ConsumerId>,
}

impl Teller<'_> {
    /// `None` for a fact that is only background.
    fn tell(&mut self, fact: &Fact) -> Option<(String, Tone)> {
        self.producing(fact).or_else(|| self.storing(fact)).or_else(|| self.consuming(fact))
    }

    fn producing(&mut self, fact: &Fact) -> Option<(String, Tone)> {
        let sender = |record: RecordId| source(self.plan, record.source);
        Some(match *fact {
            Fact::Sent { record, key, input, .. } => {
                self.sends += 1;
                let what = match (input, key) {
                    _ if self.sends > 1 => "it again".to_owned(),
                    (Some(input), _) => format!("it, made from {}", record_name(self.plan, input)),
                    (_, Some(key)) if record.is_tombstone(self.plan) => {
                        format!("a tombstone, to delete the key \"{}\"", self.plan.key_name(key))
                    }
                    (_, Some(key)) => {
                        format!("the record, with the key \"{}\"", self.plan.key_name(key))
                    }
                    _ => "the record".to_owned(),
                };
                (format!("{} sends {what}.", sender(record)), Tone::Neutral)
            }
            Fact::Dispatched { broker: id, partition, attempt, .. } => {
                let (to, partition) = (broker(id), self.plan.partition_name(partition));
                let text = match attempt {
                    0 | 1 => format!("It leaves for {to}, bound for {partition}."),
                    _ => format!("Attempt {attempt} leaves for {to}."),
                };
                (text, Tone::Neutral)
            }
            Fact::Retrying { error, .. } => {
                (format!("The attempt ends in {}.", error.name()), Tone::Warning)
            }
            Fact::Acked { record, offset: None, .. } => {
                let text =
                    format!("{} is told of success, with no word from Kafka.", sender(record));
                (text, Tone::Neutral)
            }
            Fact::Acked { record, .. } => {
                let copies = match self.holders() {
                    0 => String::new(),
                    1 => " One replica has it.".to_owned(),
                    holders => format!(" {holders} replicas have it."),
                };
                (format!("{} gets the acknowledgement.{copies}", sender(record)), Tone::Good)
            }
            Fact::Failed { record, error } => (
                format!("{} is told that it failed: {}.", sender(record), error.name()),
                Tone::Warning,
            ),
            _ => return None,
        })
    }

    fn holders(&self) -> u64 {
        let holds = |id: &BrokerId| self.copies.iter().any(|(holder, ..)| holder == id);
        self.plan.broker_ids().filter(holds).count() as u64
    }

    fn storing(&mut self, fact: &Fact) -> Option<(String, Tone)> {
        let line = || note(self.plan, &Note { at: Instant::ZERO, fact: fact.clone() });
        Some(match *fact {
            Fact::Appended { broker: id, offset, epoch, .. } => {
                // A new leader can write a retry at the offset that the old one gave the original.
                let replicated = self.copies.iter().any(|it| (it.1, it.2) == (offset, epoch));
                let again = self.copies.iter().any(|&(holder, ..)| holder == id);
                self.copies.push((id, offset, epoch));
                let (name, offset) = (broker(id), offset.0);
                match (replicated, again) {
                    (true, _) => (format!("{name} copies it."), Tone::Neutral),
                    (_, true) => (format!("{name} appends it again, at {offset}."), Tone::Warning),
                    _ => (format!("{name} appends it at offset {offset}."), Tone::Neutral),
                }
            }
            Fact::Truncated { broker: id, to, .. } => {
                self.copies.retain(|&(holder, held, _)| holder != id || held < to);
                match self.copies.len() {
                    0 => (line() + " The last copy is gone.", Tone::Bad),
                    _ => (line(), Tone::Warning),
                }
            }
            Fact::HighWatermark { .. } => {
                let text = match self.plan.transactional_ids.is_empty() {
                    true => "The high watermark passes it, so it can be read.",
                    false => {
                        "The high watermark passes it. A read_committed consumer also waits for \
                         every transaction up to it to end."
                    }
                };
                (text.to_owned(), Tone::Good)
            }
            Fact::Compacted { broker: id, .. } => {
                (format!("Compaction removes it from the log of {}.", broker(id)), Tone::Neutral)
            }
            Fact::Deduplicated { .. } => (line(), Tone::Good),
            Fact::LogStartMoved { .. } | Fact::Committed { .. } => (line(), Tone::Neutral),
            _ => return None,
        })
    }

    fn consuming(&mut self, fact: &Fact) -> Option<(String, Tone)> {
        let (who, what, tone) = match *fact {
            Fact::Delivered { consumer, .. } => (consumer, "polls it".to_owned(), Tone::Neutral),
            Fact::Processed { consumer, .. } => {
                let group = |id: ConsumerId| self.plan.consumers[id.index()].group;
                let again = self.finished_by.iter().any(|&other| group(other) == group(consumer));
                self.finished_by.push(consumer);
                match again {
                    true => (consumer, "processes it again".to_owned(), Tone::Warning),
                    false => (consumer, "processes it".to_owned(), Tone::Good),
                }
            }
            Fact::Abandoned { consumer, why, .. } => {
                let tone = if why == Abandonment::AlreadyDone { Tone::Good } else { Tone::Warning };
                (consumer, abandoned("it", why), tone)
            }
            _ => return None,
        };
        Some((format!("{} {what}.", consumer(self.plan, who)), tone))
    }
}
