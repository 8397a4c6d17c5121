//! Keeps a worker for as long as the state says that seeds are being run.

use highwater_messages::{Job, SeedsReply};
use yew::prelude::*;

use super::model::command::Command;
use super::model::seeds::Seeds;
use crate::host::Host;
use crate::thread::Thread;

const FAILED: &str = "The worker that runs the seeds could not be loaded, or stopped unexpectedly. \
    Try again, or save the scenario and use `highwater run --seeds 30`.";

#[hook]
pub fn use_seeds_worker(seeds: Option<&Seeds>, send: &Callback<Command>) {
    let (host, send) = (use_context::<Host>(), send.clone());
    let running = seeds.filter(|seeds| seeds.is_running()).cloned();
    use_effect_with(running.as_ref().map(|seeds| seeds.serial), move |_| {
        let worker = running.and_then(|seeds| {
            let on_reply = send.reform(move |reply: Option<SeedsReply>| {
                Command::HearOfSeeds(
                    seeds.serial,
                    reply.unwrap_or(SeedsReply::Failed(FAILED.into())),
                )
            });
            let thread = host.as_ref().and_then(Thread::spawn);
            let job = Job::Seeds(seeds.request());
            let worker = thread.and_then(|it| Some((it.give(&job, on_reply.clone())?, it)));
            if worker.is_none() {
                on_reply.emit(None);
            }
            worker
        });
        move || drop(worker)
    });
}
