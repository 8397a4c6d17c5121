//! A broker's disk: its scheduled upkeep, and what each way of going down leaves on it.

use highwater_history::{Fact, Truncation};
use highwater_scenario::{Outage, Setting};

use super::news::News;
use super::replica::Role;
use super::{Disk, Replicas};
use crate::runtime::Ctx;

impl Replicas {
    pub fn checkpoint_high_watermarks(&mut self, ctx: &mut Ctx) {
        if self.disk.write(ctx) {
            self.hosted.values_mut().for_each(|it| it.checkpoint = it.high_watermark);
        }
    }

    /// The only place that reads `flush.ms`, so without the scheduler's interval it does little.
    pub fn flush_dirty_logs(&mut self, ctx: &Ctx) {
        for replica in self.hosted.values_mut() {
            replica.log.sync_if_older(ctx.now, replica.settings.span(Setting::FlushMs));
        }
    }

    pub fn delete_old_segments(&mut self, ctx: &mut Ctx) {
        self.news.concern_every_fetch();
        for replica in self.hosted.values_mut() {
            let start = replica.log.start();
            replica.log.delete_old_segments(ctx.now, replica.high_watermark, &replica.settings);
            replica.note_start(ctx, start);
        }
    }

    pub fn go_down(&mut self, ctx: &mut Ctx, how: Outage) {
        self.news = News::default();
        if how == Outage::Wipe && std::mem::replace(&mut self.disk, Disk::Sound) != Disk::Sound {
            ctx.note(Fact::DiskFreed { broker: self.id });
        }
        for replica in self.hosted.values_mut() {
            replica.role = Role::Offline;
            match how {
                Outage::Stop => {
                    replica.log.sync(ctx.now);
                    replica.checkpoint = replica.high_watermark;
                }
                // The page cache belongs to the kernel, which goes on writing it back.
                Outage::Crash => {}
                Outage::PowerOff => {
                    let on_disk = replica.log.on_disk(ctx.now, ctx.common.writeback());
                    replica.truncate(ctx, on_disk, Truncation::PowerLoss);
                    replica.log.sync(ctx.now);
                }
                Outage::Wipe => replica.erase(ctx, Truncation::DiskLoss),
            }
            replica.high_watermark = replica.checkpoint.max(replica.log.start());
        }
    }
}
