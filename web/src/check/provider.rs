//! Holds the check's state and its worker above the pages, so that a visit to another page loses
//! neither the files nor a running search.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::folder::use_intake;
use super::state::{Action, State, Task};
use super::worker::Worker;
use crate::host::use_host;

const TYPING_PAUSE_MS: u32 = 300;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub children: Html,
}

#[component]
pub fn CheckProvider(Props { children }: &Props) -> Html {
    let (host, state, worker) = (use_host(), use_reducer(State::default), use_mut_ref(|| None));
    use_intake(&state);
    let asking = state.clone();
    use_effect_with(state.job, move |&job| {
        // A search that no longer matters is ended at once, and not after the user stops typing.
        worker
            .borrow_mut()
            .take_if(|worker: &mut Worker| job.task == Task::Rest || worker.is_searching());
        let ask = move || {
            let dispatcher = asking.dispatcher();
            let on_reply =
                Callback::from(move |reply| dispatcher.dispatch(Action::Reply(job.serial, reply)));
            worker.replace(Worker::ask(worker.take(), &host, asking.request(), on_reply));
        };
        let pause = if job.task == Task::ImportSoon { TYPING_PAUSE_MS } else { 0 };
        let timeout = (job.task != Task::Rest).then(|| Timeout::new(pause, ask));
        move || drop(timeout)
    });
    html! {
        <ContextProvider<UseReducerHandle<State>> context={state}>
            { children }
        </ContextProvider<UseReducerHandle<State>>>
    }
}

/// The check's state, and the way to change it.
#[hook]
pub fn use_check() -> (UseReducerHandle<State>, Callback<Action>) {
    let state: UseReducerHandle<State> = use_context().expect("the site provides the check");
    let dispatcher = state.dispatcher();
    (state, Callback::from(move |action| dispatcher.dispatch(action)))
}
