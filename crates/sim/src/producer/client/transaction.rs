//! Where a producer's transaction stands, and the request that takes it a step further.

use std::rc::Rc;

use highwater_history::{ErrorCode, Offset, RecordId, RecordSource};
use highwater_scenario::{GroupId, Instant, Partition, Span};

use crate::protocol::{Commit, GroupRequest, ProducerIdentity, Request, TransactionRequest};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Initializing,
    Open,
    Committing,
    /// EndTxn has gone out, so the commit can only be seen through.
    Deciding,
    Aborting,
    Fatal(ErrorCode),
}

#[derive(Clone)]
pub enum Asked {
    Identity,
    Enrolment(Vec<Partition>),
    Offsets,
    End { commit: bool },
}

#[derive(Clone)]
pub struct Transaction {
    pub id: u16,
    pub source: RecordSource,
    pub step: Step,
    /// As the coordinator was last told it.
    pub timeout: Span,
    pub enrolled: Vec<Partition>,
    /// Written, and not yet committed.
    pub held: Vec<(RecordId, Partition, Option<Offset>)>,
    pub offsets: Option<(GroupId, Commit)>,
    pub asked: Option<Asked>,
    pub resume: Instant,
    pub has_ended_one: bool,
    /// Whether the last transaction committed, until the application has looked.
    pub outcome: Option<bool>,
}

impl Transaction {
    pub fn new(id: u16, source: RecordSource) -> Self {
        let (enrolled, held) = Default::default();
        Self {
            id,
            source,
            step: Step::Initializing,
            timeout: Span::ZERO,
            enrolled,
            held,
            offsets: None,
            asked: None,
            resume: Instant::ZERO,
            has_ended_one: false,
            outcome: None,
        }
    }

    pub fn takes_records(&self) -> bool {
        self.step == Step::Open && self.outcome.is_none()
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.step, Step::Initializing | Step::Open) && self.held.is_empty()
    }

    pub fn is_ending(&self) -> bool {
        self.step == Step::Committing
    }

    pub fn may_write(&self, partition: Partition) -> bool {
        matches!(self.step, Step::Open | Step::Committing) && self.enrolled.contains(&partition)
    }

    pub fn hold(&mut self, record: RecordId, partition: Partition, offset: Option<Offset>) {
        self.held.push((record, partition, offset));
    }

    pub fn held(&self) -> impl Iterator<Item = RecordId> {
        self.held.iter().map(|(record, ..)| *record)
    }

    pub fn abort(&mut self) {
        if matches!(self.step, Step::Open | Step::Committing) {
            (self.step, self.offsets) = (Step::Aborting, None);
        }
    }

    pub fn ask(
        &mut self,
        asked: Asked,
        identity: Option<ProducerIdentity>,
        timeout: Span,
    ) -> Request {
        let request = match (self.asked.insert(asked), identity, &self.offsets) {
            (Asked::Offsets, _, Some((group, commit))) => {
                let commit = Rc::new(Commit { transaction: identity, ..commit.clone() });
                return Request::Group(*group, GroupRequest::Commit(commit));
            }
            (Asked::Enrolment(partitions), Some(producer), _) => {
                TransactionRequest::AddPartitions { producer, partitions: partitions.clone() }
            }
            (&mut Asked::End { commit }, Some(producer), _) => {
                if commit {
                    self.step = Step::Deciding;
                }
                TransactionRequest::End { producer, commit }
            }
            (_, current, _) => {
                self.timeout = timeout;
                TransactionRequest::InitProducerId { source: self.source, timeout, current }
            }
        };
        Request::Transaction(self.id, request)
    }
}
