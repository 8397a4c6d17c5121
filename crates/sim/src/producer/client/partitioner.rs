//! Which partition a record goes to. A key picks among all partitions, with a leader or not, so
//! keys never fail over and adding partitions moves them.

use highwater_scenario::library::Keyless;
use highwater_scenario::{Instant, Partition, Partitioner, Setting, TopicId};

use super::queue::Queue;
use crate::cluster_client::ClusterClient;
use crate::runtime::Ctx;

/// Where records without a key are going for now.
#[derive(Clone, Default)]
pub struct PartitionChooser {
    current: Option<u16>,
    since: Instant,
    bytes: u64,
}

impl PartitionChooser {
    /// `queues` has one for each known partition of the topic.
    pub fn choose(
        &mut self,
        ctx: &mut Ctx,
        cluster: &ClusterClient,
        queues: &[Queue],
        key: Option<u32>,
        bytes: u64,
    ) -> u16 {
        let count = queues.len() as u32;
        let partitioner = match (cluster.settings.partitioner(), cluster.rules.keyless) {
            (hash, Keyless::RoundRobin) if key.is_none() && !hash.ignores_keys() => {
                Partitioner::RoundRobin
            }
            (hash, Keyless::Random) if key.is_none() && !hash.ignores_keys() => Partitioner::Random,
            (partitioner, _) => partitioner,
        };
        let hash = match (partitioner, key) {
            _ if count == 1 => 0,
            (Partitioner::Murmur2, Some(key)) => {
                murmur2(ctx.common.key_name(key).as_bytes()) & 0x7fff_ffff
            }
            // librdkafka's `consistent_random` takes an empty key for none.
            (Partitioner::Crc32, Some(key)) if ctx.common.key_bytes(key) > 0 => {
                crc32(ctx.common.key_name(key).as_bytes())
            }
            (Partitioner::Fnv1a, Some(key)) => {
                (fnv1a(ctx.common.key_name(key).as_bytes()) as i32).unsigned_abs()
            }
            (Partitioner::RoundRobin, _) => {
                let choices = available(cluster, queues[0].partition.topic, count);
                let next = choices.iter().find(|&&index| Some(index) > self.current);
                return *self.current.insert(*next.unwrap_or(&choices[0]));
            }
            // It draws once more if the partition has no leader, and then takes what comes.
            (Partitioner::Random, _) => {
                let first = ctx.rng.below(count);
                let is_led = cluster.known_leader(queues[first as usize].partition).is_some();
                if is_led { first } else { ctx.rng.below(count) }
            }
            _ => return self.stick(ctx, cluster, queues, bytes),
        };
        (hash % count) as u16
    }

    fn stick(
        &mut self,
        ctx: &mut Ctx,
        cluster: &ClusterClient,
        queues: &[Queue],
        bytes: u64,
    ) -> u16 {
        let keyless = cluster.rules.keyless;
        let batch_size = cluster.settings.number(Setting::BatchSize);
        let stays = self.current.filter(|&index| {
            let has_room = queues[usize::from(index)].has_room(bytes);
            match keyless {
                Keyless::StickyByTime => {
                    ctx.now - self.since < cluster.settings.span(Setting::LingerMs) * 2
                }
                // Up to twice as much, to finish a batch.
                Keyless::StickyByBytes => self.bytes < batch_size * if has_room { 2 } else { 1 },
                Keyless::StickyByBatch => has_room,
                Keyless::RoundRobin | Keyless::Random => false,
            }
        });
        let index = stays.unwrap_or_else(|| {
            let mut choices = available(cluster, queues[0].partition.topic, queues.len() as u32);
            if keyless == Keyless::StickyByBatch && choices.len() > 1 {
                choices.retain(|&index| Some(index) != self.current);
            }
            (self.since, self.bytes) = (ctx.now, 0);
            choices[ctx.rng.below(choices.len() as u32) as usize]
        });
        self.bytes += bytes;
        *self.current.insert(index)
    }
}

/// The partitions that have a leader, or all if none has.
fn available(cluster: &ClusterClient, topic: TopicId, count: u32) -> Vec<u16> {
    let all = 0..count as u16;
    let led: Vec<_> = all
        .clone()
        .filter(|&index| cluster.known_leader(Partition { topic, index }).is_some())
        .collect();
    if led.is_empty() { all.collect() } else { led }
}

/// MurmurHash2 with Kafka's seed.
fn murmur2(key: &[u8]) -> u32 {
    const M: u32 = 0x5bd1_e995;
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    let mut hash = 0x9747_b28c ^ key.len() as u32;
    for chunk in key.chunks(4) {
        hash = if chunk.len() == 4 {
            let mixed = word(chunk).wrapping_mul(M);
            hash.wrapping_mul(M) ^ (mixed ^ mixed >> 24).wrapping_mul(M)
        } else {
            (hash ^ word(chunk)).wrapping_mul(M)
        };
    }
    hash = (hash ^ hash >> 13).wrapping_mul(M);
    hash ^ hash >> 15
}

/// Bit by bit, since keys are short and a table would add to the download.
fn crc32(key: &[u8]) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    !key.iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
}

fn fnv1a(key: &[u8]) -> u32 {
    key.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn murmur2_matches_the_java_client() {
        let vectors = [
            ("", 275_646_681),
            ("a", -1_563_381_124),
            ("21", -973_932_308),
            ("abc", 479_470_107),
            ("key1", 28_543_940),
            ("foobar", -790_332_482),
            ("user-42", 1_459_644_460),
            ("ключ", 2_122_343_024),
        ];
        for (key, hash) in vectors {
            assert_eq!(murmur2(key.as_bytes()) as i32, hash, "{key}");
        }
    }

    #[test]
    fn fnv1a_matches_its_published_vector() {
        assert_eq!(fnv1a(b"foobar"), 0xbf9c_f968);
    }

    #[test]
    fn crc32_matches_its_check_value() {
        assert_eq!(crc32(b"123456789"), 0xcbf4_3926);
    }
}
