//! What a consumer asks of its partitions' leaders, and what it does with their answers.

use highwater_history::{ErrorCode, LeaderEpoch, Move, Offset};
use highwater_scenario::library::{EpochCheck, OutOfRange};
use highwater_scenario::{BrokerId, OffsetReset, Partition, Setting, Settings, Span, Timestamp};

use super::{AssignedPartition, FetchState, Fetcher};
use crate::cluster_client::ClusterClient;
use crate::protocol::{
    Api, BrokerSet, Fetch, FetchPart, FetchParts, FetchResult, Fetched, OffsetQuery, Position,
    Request, Response,
};
use crate::runtime::{Ctx, Heard, Timer};

impl Fetcher {
    /// Applies `auto.offset.reset`. A reset commits nothing.
    #[cold]
    pub fn reset(&mut self, ctx: &mut Ctx, cluster: &mut ClusterClient) -> Result<(), ErrorCode> {
        let is_resetting =
            |owned: &AssignedPartition| matches!(owned.place, FetchState::Resetting { .. });
        let Some(first) = self.owned.iter().find(|owned| is_resetting(owned)) else {
            return Ok(());
        };
        let query = match cluster.settings.offset_reset() {
            OffsetReset::Earliest => OffsetQuery::Earliest,
            OffsetReset::Latest => OffsetQuery::Latest,
            OffsetReset::ByDuration(span) => OffsetQuery::Since(Timestamp::aged(span, ctx.now)),
            OffsetReset::None if first.place == (FetchState::Resetting { out_of_range: true }) => {
                return Err(ErrorCode::OffsetOutOfRange);
            }
            OffsetReset::None => return Err(ErrorCode::NoOffsetForPartition),
        };
        let read_committed = cluster.settings.reads_committed();
        self.ask_leaders(
            ctx,
            cluster,
            Api::ListOffsets,
            |owned, _| is_resetting(owned),
            |_, parts, _| {
                let queries =
                    parts.iter().map(|part| (part.partition, part.leader_epoch, query)).collect();
                Request::ListOffsets { read_committed, queries }
            },
        );
        Ok(())
    }

    /// One long poll to each leader, for the partitions that have nothing buffered. A position must
    /// be checked against a new leader's log first, so without `may_validate` those wait.
    #[inline]
    pub fn fetch(&mut self, ctx: &mut Ctx, cluster: &mut ClusterClient, may_validate: bool) {
        let is_hungry = |owned: &AssignedPartition, epoch| {
            !owned.is_buffered
                && owned.position().is_some()
                && (may_validate || owned.leader_epoch == Some(epoch))
        };
        self.ask_leaders(
            ctx,
            cluster,
            Api::Fetch,
            is_hungry,
            |settings, parts, has_unconfirmed| {
                // A fetch that does not wait stands for the request that asks where an epoch ends.
                let max_wait = if has_unconfirmed {
                    Span::ZERO
                } else {
                    settings.span(Setting::FetchMaxWaitMs)
                };
                Request::Fetch(Box::new(Fetch {
                    replica: None,
                    read_committed: settings.reads_committed(),
                    max_wait,
                    min_bytes: settings.number(Setting::FetchMinBytes),
                    partition_max_bytes: settings.number(Setting::MaxPartitionFetchBytes),
                    parts,
                }))
            },
        );
    }

    /// `request` is told whether any of the parts awaits a new leader's word on its position.
    #[inline]
    fn ask_leaders(
        &mut self,
        ctx: &mut Ctx,
        cluster: &mut ClusterClient,
        api: Api,
        wants: impl Fn(&AssignedPartition, LeaderEpoch) -> bool,
        request: impl Fn(&Settings, FetchParts, bool) -> Request,
    ) {
        let checks_epochs = cluster.rules.epoch_check != EpochCheck::Never;
        let due = |ctx: &mut Ctx, cluster: &mut ClusterClient, owned: &AssignedPartition| {
            let (leader, epoch) =
                owned.asked.is_none().then(|| cluster.leader(owned.partition))??;
            // A committed offset can show that the metadata names a deposed leader.
            if checks_epochs
                && owned.position().is_some_and(|position| position.epoch > Some(epoch))
            {
                cluster.refresh();
                return None;
            }
            (wants(owned, epoch) && ctx.reached(owned.resume, Timer::Backoff))
                .then_some((leader, epoch))
        };
        let mut leaders = BrokerSet::EMPTY;
        for owned in &self.owned {
            if let Some((leader, _)) = due(ctx, cluster, owned) {
                leaders = leaders | BrokerSet::only(leader);
            }
        }
        for broker in leaders.iter() {
            if cluster.channels[broker.index()].awaits(api) || !cluster.ready(ctx, broker) {
                continue;
            }
            let (mut parts, mut has_unconfirmed) = (FetchParts::new(), false);
            for owned in &mut self.owned {
                let Some((_, leader_epoch)) =
                    due(ctx, cluster, owned).filter(|led| led.0 == broker)
                else {
                    continue;
                };
                let Position { offset, epoch } =
                    owned.position().unwrap_or(Position { offset: Offset(0), epoch: None });
                parts.push(FetchPart {
                    partition: owned.partition,
                    leader_epoch,
                    offset,
                    last_epoch: epoch.filter(|_| checks_epochs),
                    known: Default::default(),
                });
                has_unconfirmed |= owned.unconfirmed.is_some();
                (owned.asked, owned.leader_epoch) = (Some(broker), Some(leader_epoch));
            }
            cluster.call(ctx, broker, request(&cluster.settings, parts, has_unconfirmed));
        }
    }

    pub fn hear(
        &mut self,
        ctx: &mut Ctx,
        cluster: &mut ClusterClient,
        broker: BrokerId,
        heard: Heard,
    ) -> Result<(), ErrorCode> {
        let mut result = Ok(());
        let answered = match heard {
            Heard::Nothing | Heard::Response(Api::FindCoordinator, _) => return result,
            Heard::Response(api, Response::Fetched(parts)) => {
                parts
                    .into_iter()
                    .for_each(|fetched| result = result.and(self.receive(ctx, cluster, fetched)));
                Some(api)
            }
            Heard::Response(api, Response::Offsets(offsets)) => {
                offsets.into_iter().for_each(|(partition, found)| {
                    self.receive_offset(ctx, cluster, partition, found)
                });
                Some(api)
            }
            _ => None,
        };
        for owned in self.owned.iter_mut().filter(|owned| owned.asked == Some(broker)) {
            // A fetch that returns says nothing of a look-up still behind it.
            if answered != Some(Api::Fetch)
                || !cluster.channels[broker.index()].awaits(Api::ListOffsets)
                || owned.position().is_some()
            {
                owned.asked = None;
            }
            // A partition that was refused rests, and is still to be confirmed.
            if answered == Some(Api::Fetch) && owned.resume <= ctx.now {
                owned.unconfirmed = None;
            }
        }
        result
    }

    fn receive(
        &mut self,
        ctx: &mut Ctx,
        cluster: &mut ClusterClient,
        Fetched { asked, found }: Fetched,
    ) -> Result<(), ErrorCode> {
        let Some(place) = self.find(asked.partition) else { return Ok(()) };
        let owned = &mut self.owned[place];
        if owned.is_buffered
            || owned.unconfirmed > Some(asked.leader_epoch)
            || owned.position().is_none_or(|position| position.offset != asked.offset)
        {
            return Ok(());
        }
        match found {
            FetchResult::Data { batches, .. } => {
                (owned.is_buffered, owned.unconfirmed) = (true, None);
                self.buffered.push_back((asked.partition, batches.into_iter()));
            }
            FetchResult::Diverged { .. }
                if cluster.settings.offset_reset() == OffsetReset::None =>
            {
                return Err(ErrorCode::LogTruncation);
            }
            // To the point of divergence, under `earliest` and `latest` alike.
            FetchResult::Diverged { epoch, end } => {
                owned.move_to(
                    ctx,
                    self.consumer,
                    Position { offset: end, epoch: Some(epoch) },
                    Move::Truncated,
                );
            }
            FetchResult::OutOfRange { log_start, log_end } => {
                ctx.note_error(ErrorCode::OffsetOutOfRange);
                let mut go = |offset, end| {
                    let position = Position { offset, epoch: None };
                    owned.move_to(ctx, self.consumer, position, Move::OutOfRange(end));
                };
                match cluster.rules.out_of_range {
                    OutOfRange::Reset => owned.place = FetchState::Resetting { out_of_range: true },
                    _ if asked.offset < log_start => go(log_start, OffsetReset::Earliest),
                    OutOfRange::Nearest => go(log_end, OffsetReset::Latest),
                    OutOfRange::StartOrWait => owned.resume = cluster.backoff(ctx, u32::MAX),
                }
            }
            FetchResult::Refused(error, hint) => {
                ctx.note_error(error);
                cluster.learn(asked.partition, error, hint);
                owned.resume = cluster.backoff(ctx, 0);
            }
        }
        Ok(())
    }

    fn receive_offset(
        &mut self,
        ctx: &mut Ctx,
        cluster: &mut ClusterClient,
        partition: Partition,
        found: Result<Offset, ErrorCode>,
    ) {
        let Some(owned) = self.find(partition).map(|place| &mut self.owned[place]) else { return };
        let FetchState::Resetting { out_of_range } = owned.place else { return };
        let policy = cluster.settings.offset_reset();
        match found {
            Ok(offset) => {
                let why =
                    if out_of_range { Move::OutOfRange(policy) } else { Move::NoOffset(policy) };
                let position = Position { offset, epoch: None };
                if why == Move::NoOffset(OffsetReset::Latest) {
                    self.first_positions.push((partition, position));
                }
                owned.move_to(ctx, self.consumer, position, why);
            }
            Err(error) => {
                ctx.note_error(error);
                cluster.learn(partition, error, None);
                owned.resume = cluster.backoff(ctx, 0);
            }
        }
    }
}
