//! Numbers that stand for the things in a [`Plan`](crate::Plan).

/// A broker's id as Kafka shows it, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BrokerId(pub u16);

impl BrokerId {
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

/// One of the quorum's controllers, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VoterId(pub u16);

impl VoterId {
    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

macro_rules! plan_index {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub u16);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0.into()
            }
        }
    )*};
}

plan_index! {
    /// A place in `Plan::topics`.
    TopicId,
    /// A place in `Plan::producers`. Not the id that Kafka gives an idempotent producer.
    ProducerId,
    /// A place in `Plan::consumers`.
    ConsumerId,
    /// A place in `Plan::groups`.
    GroupId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Partition {
    pub topic: TopicId,
    pub index: u16,
}

/// A process on the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    /// The only controller, or the address of whichever voter of a quorum is active.
    Controller,
    Broker(BrokerId),
    Producer(ProducerId),
    Consumer(ConsumerId),
    /// One of several controllers that have processes of their own.
    Voter(VoterId),
}
