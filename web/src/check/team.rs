//! The extra workers of one search, and the relay of trials between them and the first worker.
//! `crates/check/src/rounds.rs` says how they divide the work.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::utils::window;
use highwater_messages::{Exchange, Job, Reply, Request, Seat};
use yew::Callback;

use crate::host::Host;
use crate::thread::{Listeners, Thread};

/// Each worker holds its own copy of the files and of every result.
const MOST_WORKERS: u8 = 8;

/// Dropping it ends the extra workers.
pub struct Team {
    first: Rc<Thread>,
    /// The first worker and the extra ones.
    workers: u8,
    extras: RefCell<Vec<(Thread, Listeners)>>,
    round: RefCell<Round>,
}

/// What the workers have replied in this round.
#[derive(Default)]
struct Round {
    first: Option<String>,
    extras: Vec<String>,
}

impl Team {
    /// It has a place for each core.
    pub fn new(first: Rc<Thread>) -> Rc<Self> {
        let cores = window().navigator().hardware_concurrency() as u8;
        let workers = cores.clamp(1, MOST_WORKERS);
        Rc::new(Self { first, workers, extras: RefCell::default(), round: RefCell::default() })
    }

    pub fn seat(&self, index: u8) -> Seat {
        Seat { index, workers: self.workers }
    }

    /// Starts the extra workers: all of them, or none.
    pub fn start(self: &Rc<Self>, host: &Host, request: &Request) {
        let team = Rc::downgrade(self);
        let on_reply = Callback::from(move |reply| {
            if let Some(team) = team.upgrade() {
                team.hear_extra(reply);
            }
        });
        let extra = |index| {
            let thread = Thread::spawn(host)?;
            let job = Job::Check(request.clone(), self.seat(index));
            let listeners = thread.give(&job, on_reply.clone())?;
            Some((thread, listeners))
        };
        self.extras
            .replace((1..self.workers).map(extra).collect::<Option<_>>().unwrap_or_default());
    }

    pub fn end_extras(&self) {
        self.extras.take();
    }

    pub fn hear_first(&self, trials: String) {
        self.round.borrow_mut().first = Some(trials);
        self.relay();
    }

    fn hear_extra(&self, reply: Option<Reply>) {
        match reply {
            Some(Reply::Trials(trials)) => self.round.borrow_mut().extras.push(trials),
            // It has failed, perhaps for want of memory. The first worker can do without the rest.
            _ => self.end_extras(),
        }
        self.relay();
    }

    /// Begins the next round, once every worker has ended this one.
    fn relay(&self) {
        let (extras, mut round) = (self.extras.borrow(), self.round.borrow_mut());
        if round.first.is_none() || round.extras.len() < extras.len() {
            return;
        }
        let Round { first, extras: mut trials } = std::mem::take(&mut *round);
        trials.extend(first);
        let job = Job::NextRound(Exchange { trials, is_alone: extras.is_empty() });
        self.first.post(&job);
        extras.iter().for_each(|(thread, _)| _ = thread.post(&job));
    }
}
