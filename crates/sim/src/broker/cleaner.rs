//! Compaction. Each replica cleans its own log, with no knowledge of the others.

use std::collections::BTreeMap;
use std::rc::Rc;

use highwater_history::{Fact, Offset};
use highwater_scenario::{Instant, Setting};

use super::{Replica, Replicas};
use crate::protocol::{Batch, Body, Cleaned, PlacedBatch};
use crate::runtime::{Ctx, Timer};

impl Replicas {
    /// The cleaner has nothing to do, and so no alarm, on a broker with no compacted topic.
    pub fn schedule_cleaner(&self, ctx: &mut Ctx) {
        if self.hosted.iter().any(|(_, replica)| replica.settings.compacts()) {
            ctx.wake_after(self.settings().span(Setting::LogCleanerBackoffMs), Timer::Cleaner);
        }
    }

    pub fn compact_logs(&mut self, ctx: &mut Ctx) {
        for replica in self.hosted.values_mut().filter(|replica| replica.settings.compacts()) {
            if let Some(end) = replica.due_for_cleaning(ctx.now) {
                replica.clean(ctx, end);
            }
        }
        self.schedule_cleaner(ctx);
    }
}

impl Replica {
    /// Where a pass would stop, if one is due. An expired tombstone does not make it due.
    fn due_for_cleaning(&self, now: Instant) -> Option<Offset> {
        let (log, settings) = (&self.log, &self.settings);
        let min_lag = settings.span(Setting::MinCompactionLagMs);
        let end = log.end_of_old_segments(now, min_lag).min(self.last_stable());
        let clean = u128::from(log.bytes_between(log.start(), log.first_dirty()));
        let dirty = u128::from(log.bytes_between(log.first_dirty(), end));
        let thousandths = u128::from(settings.number(Setting::MinCleanableDirtyRatio));
        let oldest = log.read(log.first_dirty()).next()?.batch.timestamp;
        let is_late = oldest.age_at(now) > settings.span(Setting::MaxCompactionLagMs);
        (dirty > 0 && (is_late || dirty * 1_000 > thousandths * (clean + dirty))).then_some(end)
    }

    fn clean(&mut self, ctx: &mut Ctx, end: Offset) {
        let log = &self.log;
        let below_end = |placed: &&PlacedBatch| placed.end() <= end;
        let mut latest = BTreeMap::new();
        for placed in log.read(log.first_dirty()).take_while(below_end) {
            for (offset, record) in placed.kept().filter(|_| !log.producers.is_aborted(placed)) {
                latest.extend(ctx.outside.key(ctx.common, record).map(|key| (key, offset)));
            }
        }
        let rewrite = |placed: &PlacedBatch| {
            ctx.tally.steps += placed.batch.len();
            Some((placed.base, self.rewrite(ctx, placed, &latest)?))
        };
        let rewritten = log.read(log.start()).take_while(below_end).filter_map(rewrite).collect();
        self.log.finish_cleaning(end, rewritten);
    }

    /// The batch as a pass leaves it, if that differs. `latest` has each key's last dirty offset.
    fn rewrite(
        &self,
        ctx: &mut Ctx,
        placed: &PlacedBatch,
        latest: &BTreeMap<u32, Offset>,
    ) -> Option<Rc<Batch>> {
        let (batch, is_aborted) = (&placed.batch, self.log.producers.is_aborted(placed));
        let old = batch.cleaned.as_deref().cloned();
        let old = old.unwrap_or(Cleaned { gaps: vec![false; batch.len() as usize], horizon: None });
        let mut new = old.clone();
        for (offset, record) in placed.kept() {
            let is_tombstone = ctx.common.is_tombstone(record);
            // A record with no key, from before the topic was compacted, is dropped as invalid.
            let key = ctx.outside.key(ctx.common, record);
            let is_superseded = key.is_none_or(|key| latest.get(&key) > Some(&offset));
            let has_expired = is_tombstone && old.horizon.is_some_and(|at| at <= ctx.now);
            if is_aborted || is_superseded || has_expired {
                new.gaps[(offset - placed.base) as usize] = true;
                let (broker, partition) = (self.broker, self.partition);
                ctx.note(Fact::Compacted { broker, partition, offset });
            } else if is_tombstone {
                new.horizon.get_or_insert(ctx.now + self.settings.span(Setting::DeleteRetentionMs));
            }
        }
        let kept =
            |cleaned: &Cleaned| cleaned.gaps.iter().filter(|&&is_gap| !is_gap).count() as u64;
        (new != old).then(|| {
            let (body, bytes) = (batch.records().into(), batch.bytes * kept(&new) / kept(&old));
            let cleaned = Some(Box::new(new));
            Rc::new(Batch { body: Body::Records(body), bytes, cleaned, ..**batch })
        })
    }
}
