//! The drills: whether a roll or the loss of a zone costs writes, and for how long they stop.

use std::rc::Rc;

use highwater_messages::{Environment, GATE_FILE, Grounds, Guarantee, Report};
use yew::prelude::*;

use super::finding::{play_button, question};
use super::provider::use_check;
use super::spotlight::DRILLS;
use super::state::Action;
use super::table::{Table, badge};
use crate::widgets::{Icon, Select};

/// In seconds.
const LIMITS: [u32; 7] = [1, 5, 10, 15, 30, 60, 120];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Rc<Report>,
}

#[component]
pub fn Drills(Props { report }: &Props) -> Html {
    let (state, act) = use_check();
    html! {
        <section id={DRILLS} class="card stack" tabindex="-1" aria-label="Drills">
            <div class="row">
                <h3 class="check-title">{ "Can we roll the cluster, or lose a zone?" }</h3>
                <div class="row push">
                    <span class="muted" aria-hidden="true">{ "Downtime allowed" }</span>
                    <MaxOutage label="Downtime allowed" />
                </div>
            </div>
            for Environment { title, drills, .. } in &report.environments {
                if let Some((name, _)) = title {
                    <h4 class="check-subtitle">{ name }</h4>
                }
                <ul class="check-drills check-plain">
                    for (place, it) in drills.iter().enumerate() {
                        { drill(it, title.as_ref().map_or("", |it| &it.0), &drills[..place], state.is_searching(), &act) }
                    }
                </ul>
            }
            for assumption in &report.zone_questions {
                { question(assumption, &act) }
            }
            if report.environments.iter().any(|it| it.drill_rows.len() > 1) {
                <details>
                    <summary>{ "By application and topic" }</summary>
                    <Table report={report.clone()} of_drills=true />
                </details>
            }
        </section>
    }
}

/// `earlier` are the drills above it, whose sentences it does not repeat.
fn drill(
    drill: &Guarantee,
    environment: &str,
    earlier: &[Guarantee],
    is_searching: bool,
    act: &Callback<Action>,
) -> Html {
    let Guarantee { name, heading, promise, worst, worst_run } = drill;
    let is_told = earlier.iter().any(|it| it.worst == *worst);
    let sentence = match worst.as_ref().map(|it| &it.grounds) {
        Some(Grounds::Sentence(sentence)) => Some(sentence).filter(|_| !is_told),
        _ => worst_run.as_ref().map(|it| &it.sentence),
    };
    html! {
        <li data-guarantee={name.clone()}>
            <div class="strong">
                <span class="term" data-definition={format!("The guarantee: {promise}.")}>{ heading }</span>
            </div>
            <div>{ badge(worst.as_ref(), is_searching, act) }</div>
            if let Some(run) = worst_run {
                <div class="strong" data-downtime="">{ &run.downtime }</div>
                { play_button(&format!("{environment}{name}"), "button small", Icon::PLAY, "Play the worst run", heading.clone(), &run.link, act) }
            }
            if let Some(sentence) = sentence {
                <p class="muted small">{ sentence }</p>
            }
        </li>
    }
}

#[derive(PartialEq, Properties)]
pub struct MaxOutageProps {
    pub label: AttrValue,
}

#[component]
pub fn MaxOutage(MaxOutageProps { label }: &MaxOutageProps) -> Html {
    let (state, act) = use_check();
    let limits = || [None].into_iter().chain(LIMITS.map(Some));
    let of_gate = state.account.as_ref().and_then(|it| it.max_outage.as_ref());
    let unset = of_gate.map_or("Any".into(), |it| format!("{it}, as in {GATE_FILE}"));
    let name = |limit: Option<u32>| limit.map_or(unset.clone(), |seconds| format!("{seconds} s"));
    html! {
        <Select {label} description="A drill with more downtime than this is broken."
            names={Vec::from_iter(limits().map(name))}
            chosen={limits().position(|it| it == state.max_outage).unwrap_or(0)}
            on_pick={act.reform(move |place| Action::MaxOutage(limits().nth(place).flatten()))} />
    }
}
