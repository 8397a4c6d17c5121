//! Dividing partitions among a group's members. A classic group's leader runs this; under
//! KIP-848 the coordinator does.

use highwater_scenario::{Assignor, Partition, TopicId};

use crate::protocol::{PartitionMap, Subscriber};
use crate::runtime::Common;

/// `members` come with what they own, and go with what they should own.
pub fn assign(
    common: Common,
    assignor: Assignor,
    partition_counts: &[u16],
    members: &[Subscriber],
) -> Vec<Subscriber> {
    let mut sorted: Vec<Subscriber> = Vec::new();
    // Static members first; the others sort by their random ids.
    let rank = |Subscriber { id, .. }: &Subscriber| {
        (id.instance.is_none(), id.instance, common.sort_key(id.serial))
    };
    for member in members {
        let place = sorted.partition_point(|other| rank(other) <= rank(member));
        sorted.insert(place, member.clone());
    }
    let owned: Vec<_> =
        sorted.iter_mut().map(|member| std::mem::take(&mut member.partitions)).collect();
    let topics: Vec<_> = sorted.iter().map(|member| &member.topics[..]).collect();
    let mut deal =
        Deal { partition_counts, topics: &topics, hands: vec![Vec::new(); sorted.len()] };
    match assignor {
        Assignor::Range => deal.in_ranges(),
        Assignor::RoundRobin => deal.in_turn(),
        Assignor::Sticky | Assignor::CooperativeSticky => deal.with_fewest_moves(&owned),
    }
    let hands = deal.hands;
    for (member, hand) in sorted.iter_mut().zip(hands) {
        member.partitions = hand;
    }
    sorted
}

/// The cooperative protocol's first round: a partition that changes hands goes to nobody until
/// its owner has let go and rejoined.
pub fn withhold_moves(before: &[Subscriber], after: &mut [Subscriber]) {
    let mut owners = PartitionMap::default();
    for (place, member) in before.iter().enumerate() {
        member.partitions.iter().for_each(|&partition| owners.insert(partition, place));
    }
    for Subscriber { id, partitions, .. } in after {
        partitions.retain(|&partition| {
            owners.get(partition).is_none_or(|&owner| before[owner].id == *id)
        });
    }
}

struct Deal<'a> {
    partition_counts: &'a [u16],
    /// By member.
    topics: &'a [&'a [TopicId]],
    hands: Vec<Vec<Partition>>,
}

impl Deal<'_> {
    fn subscribers(&self, topic: TopicId) -> Vec<usize> {
        (0..self.topics.len()).filter(|&member| self.topics[member].contains(&topic)).collect()
    }

    fn partitions(&self) -> Vec<Partition> {
        let topics = (0..).map(TopicId).zip(self.partition_counts);
        let subscribed = topics.filter(|(topic, _)| !self.subscribers(*topic).is_empty());
        subscribed
            .flat_map(|(topic, &count)| (0..count).map(move |index| Partition { topic, index }))
            .collect()
    }

    /// Topic by topic, so the first members get the extra partition of every topic.
    fn in_ranges(&mut self) {
        for (topic, &count) in (0..).map(TopicId).zip(self.partition_counts) {
            let subscribers = self.subscribers(topic);
            let mut partitions = (0..count).map(|index| Partition { topic, index });
            for (dealt, &member) in subscribers.iter().enumerate() {
                let share = partitions.len().div_ceil(subscribers.len() - dealt);
                self.hands[member].extend(partitions.by_ref().take(share));
            }
        }
    }

    fn in_turn(&mut self) {
        let mut turns = (0..self.hands.len()).cycle();
        for partition in self.partitions() {
            if let Some(member) =
                turns.find(|&member| self.topics[member].contains(&partition.topic))
            {
                self.hands[member].push(partition);
            }
        }
    }

    /// Balance first, then as few moves as that allows.
    fn with_fewest_moves(&mut self, owned: &[Vec<Partition>]) {
        let mut taken = PartitionMap::default();
        for (member, partitions) in owned.iter().enumerate() {
            for &partition in partitions {
                if taken.get(partition).is_none() {
                    taken.insert(partition, member);
                    self.hands[member].push(partition);
                }
            }
        }
        for partition in self.partitions().into_iter().filter(|&p| taken.get(p).is_none()) {
            if let Some(member) = self.least_loaded(partition.topic) {
                self.hands[member].push(partition);
            }
        }
        while let Some((from, place, to)) = self.next_move() {
            let partition = self.hands[from].remove(place);
            self.hands[to].push(partition);
        }
    }

    fn least_loaded(&self, topic: TopicId) -> Option<usize> {
        self.subscribers(topic).into_iter().min_by_key(|&member| self.hands[member].len())
    }

    /// From the fullest hand that can give to one at least two smaller.
    fn next_move(&self) -> Option<(usize, usize, usize)> {
        let moves = self.hands.iter().enumerate().filter_map(|(from, hand)| {
            self.topics[from].iter().find_map(|&topic| {
                let to =
                    self.least_loaded(topic).filter(|&to| self.hands[to].len() + 1 < hand.len())?;
                Some((from, hand.iter().rposition(|partition| partition.topic == topic)?, to))
            })
        });
        moves.max_by_key(|&(from, ..)| self.hands[from].len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOTH: &[TopicId] = &[TopicId(0), TopicId(1)];

    fn dealt(members: usize, how: impl Fn(&mut Deal)) -> Vec<Vec<(u16, u16)>> {
        let topics = vec![BOTH; members];
        let mut deal =
            Deal { partition_counts: &[3, 3], topics: &topics, hands: vec![Vec::new(); members] };
        how(&mut deal);
        deal.hands.iter().map(|hand| hand.iter().map(|p| (p.topic.0, p.index)).collect()).collect()
    }

    #[test]
    fn range_gives_the_first_member_the_extra_partition_of_each_topic() {
        let hands = dealt(2, |deal| deal.in_ranges());
        assert_eq!(hands, [vec![(0, 0), (0, 1), (1, 0), (1, 1)], vec![(0, 2), (1, 2)]]);
    }

    #[test]
    fn round_robin_deals_across_topics() {
        let hands = dealt(2, |deal| deal.in_turn());
        assert_eq!(hands, [[(0, 0), (0, 2), (1, 1)], [(0, 1), (1, 0), (1, 2)]]);
    }

    #[test]
    fn sticky_moves_only_what_balance_needs() {
        let all_of =
            |topic| (0..3).map(|index| Partition { topic: TopicId(topic), index }).collect();
        let hands = dealt(3, |deal| deal.with_fewest_moves(&[all_of(0), all_of(1), Vec::new()]));
        assert_eq!(hands, [[(0, 0), (0, 1)], [(1, 0), (1, 1)], [(1, 2), (0, 2)]]);
    }
}
