//! Long polls that wait for data. A rising high watermark alone does not wake a follower's, which
//! is why followers learn of it a round late.

use std::collections::VecDeque;

use highwater_scenario::{Instant, Span};

use super::news::TopicSet;
use super::{Replicas, fetch};
use crate::protocol::Fetch;
use crate::runtime::{ConnId, Ctx, Timer};

#[derive(Clone, Default)]
pub struct ParkedFetches {
    queues: Vec<Queue>,
    parked_so_far: u64,
}

/// The fetches of followers, or of consumers, that wait equally long. They fall due in order, so
/// neither a timeout nor a write to other topics has to pass over them all.
#[derive(Clone)]
struct Queue {
    of_followers: bool,
    max_wait: Span,
    /// Of every fetch that it has ever held.
    topics: TopicSet,
    fetches: VecDeque<Parked>,
    /// During `complete`: the topics with news for this queue, and the next fetch to look at.
    changed: TopicSet,
    next: usize,
}

#[derive(Clone)]
struct Parked {
    /// Rises with each fetch that is parked.
    turn: u64,
    deadline: Instant,
    topics: TopicSet,
    conn: ConnId,
    fetch: Box<Fetch>,
}

impl ParkedFetches {
    pub fn serve(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        conn: ConnId,
        fetch: Box<Fetch>,
    ) {
        if fetch::serve(ctx, replicas, conn, &fetch) {
            return;
        }
        let deadline = ctx.after(fetch.max_wait);
        ctx.wake_at(deadline, Timer::ParkedFetch);
        let mut topics = TopicSet::default();
        fetch.parts.iter().for_each(|part| topics.add(part.partition));
        self.parked_so_far += 1;
        let turn = self.parked_so_far;
        let queue = self.queue(fetch.replica.is_some(), fetch.max_wait);
        queue.topics.add_all(topics);
        queue.fetches.push_back(Parked { turn, deadline, topics, conn, fetch });
    }

    fn queue(&mut self, of_followers: bool, max_wait: Span) -> &mut Queue {
        let is_it = |it: &Queue| it.of_followers == of_followers && it.max_wait == max_wait;
        let place = self.queues.iter().position(is_it).unwrap_or_else(|| {
            let (topics, fetches, changed, next) = Default::default();
            self.queues.push(Queue { of_followers, max_wait, topics, fetches, changed, next });
            self.queues.len() - 1
        });
        &mut self.queues[place]
    }

    /// Answers those that are due and those that the news satisfies, in the order in which they came.
    pub fn complete(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        let for_followers = std::mem::take(&mut replicas.news.for_followers);
        let for_consumers = std::mem::take(&mut replicas.news.for_consumers);
        for queue in &mut self.queues {
            queue.changed = if queue.of_followers { for_followers } else { for_consumers };
            queue.next = 0;
        }
        while let Some(queue) = self.first_in_turn() {
            queue.look_at_next(ctx, replicas);
        }
    }

    #[inline]
    fn first_in_turn(&mut self) -> Option<&mut Queue> {
        let (mut first, mut turn) = (None, u64::MAX);
        for queue in &mut self.queues {
            if let Some(next) = queue.fetches.get(queue.next).filter(|next| next.turn < turn) {
                turn = next.turn;
                first = Some(queue);
            }
        }
        first
    }
}

impl Queue {
    #[inline]
    fn look_at_next(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        let Parked { deadline, topics, conn, ref fetch, .. } = self.fetches[self.next];
        let is_due = ctx.reached(deadline, Timer::ParkedFetch);
        if is_due || (topics.meets(self.changed) && fetch::is_satisfied(replicas, fetch)) {
            fetch::respond(ctx, replicas, conn, fetch);
            match self.next {
                0 => self.fetches.pop_front(),
                next => self.fetches.remove(next),
            };
        } else {
            self.next += 1;
        }
        // The alarm is set for this one, and those behind it are due no sooner.
        if !is_due {
            self.next = self.next_with_news().unwrap_or(self.fetches.len());
        }
    }

    #[inline]
    fn next_with_news(&self) -> Option<usize> {
        self.topics.meets(self.changed).then_some(())?;
        (self.next..self.fetches.len())
            .find(|&place| self.fetches[place].topics.meets(self.changed))
    }
}
