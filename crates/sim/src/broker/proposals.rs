//! A broker's requests to the controller about partitions: ISR changes and topics to create.

use highwater_scenario::{Node, Span, TopicId};

use super::Replicas;
use crate::protocol::{Image, IsrProposal, Request, Response};
use crate::runtime::{Channel, ConnId, ConnectPolicy, Ctx, Heard, Lane, Reply};

/// The default of `controller.socket.timeout.ms`.
const TIMEOUT: Span = Span::seconds(30);

#[derive(Clone)]
pub struct ControllerRequests {
    channel: Channel,
    in_flight: Vec<IsrProposal>,
    to_create: Vec<TopicId>,
}

impl ControllerRequests {
    pub fn new() -> Self {
        let channel =
            Channel::new(Node::Controller, Lane::ControllerRequests, ConnectPolicy::SERVER);
        Self { channel, in_flight: Vec::new(), to_create: Vec::new() }
    }

    pub fn create_topics(&mut self, image: &Image, topics: Vec<TopicId>) {
        for topic in topics {
            if image.partition_counts[topic.index()] == 0 && !self.to_create.contains(&topic) {
                self.to_create.push(topic);
            }
        }
    }

    #[inline]
    pub fn drive(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        if !replicas.news.proposals.is_empty() || !self.to_create.is_empty() {
            self.send(ctx, replicas);
        }
    }

    #[cold]
    fn send(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        if !self.channel.ready_and_idle(ctx) {
            return;
        }
        let proposals = &mut replicas.news.proposals;
        let request = if proposals.is_empty() {
            Request::CreateTopics(std::mem::take(&mut self.to_create))
        } else {
            self.in_flight = std::mem::take(proposals);
            Request::AlterPartition {
                epoch: replicas.broker_epoch(),
                proposals: self.in_flight.clone(),
            }
        };
        self.channel.call(ctx, request, TIMEOUT);
    }

    pub fn hear(&mut self, ctx: &mut Ctx, replicas: &mut Replicas, conn: ConnId, reply: Reply) {
        match self.channel.hear(ctx, conn, reply) {
            Heard::Response(_, Response::Altered(verdicts)) => {
                self.in_flight.clear();
                for (proposal, verdict) in verdicts {
                    replicas.hear_verdict(ctx, proposal, verdict);
                }
            }
            Heard::Lost { .. } => replicas.news.proposals.append(&mut self.in_flight),
            _ => {}
        }
    }
}
