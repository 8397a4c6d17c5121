//! How long writes and consumption stood still, with each outage and operation.

use std::rc::Rc;

use highwater_explain::Step;
use highwater_scenario::Clock;
use yew::prelude::*;

use super::events::moment;
use crate::playground::scene::outages::OutageList;
use crate::widgets::tone_class;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub list: Rc<OutageList>,
    pub start: Option<Clock>,
}

#[component]
pub fn OutagePanel(Props { list, start }: &Props) -> Html {
    let lines = |title: &'static str, steps: &[Step]| {
        html! {
            if !steps.is_empty() {
                <ol class="moments" aria-label={title}>
                    { for steps.iter().map(|step| moment(*start, step, tone_class(step.tone))) }
                </ol>
            }
        }
    };
    html! {
        <section class="stack outages" data-panel="outages" aria-label="Outages">
            <p class="muted small">{ &list.scope }</p>
            <dl>
                for (name, length) in &list.totals {
                    <div>
                        <dt>{ name }</dt>
                        <dd class={length.as_ref().map(|_| "warn")}>{ length.as_deref().unwrap_or("never") }</dd>
                    </div>
                }
            </dl>
            if !list.outages.is_empty() {
                <p class="muted small">
                    { "A client can be held up for longer, until it gives up on a silent broker." }
                </p>
            }
            { lines("Operations", &list.operations) }
            { lines("Each outage", &list.outages) }
            if let Some(omitted) = &list.omitted {
                <p class="muted small">{ omitted }</p>
            }
        </section>
    }
}
