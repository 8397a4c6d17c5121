//! Small charts of the whole run, with the playhead across them.

use std::rc::Rc;

use yew::prelude::*;

use crate::playground::scene::charts::Chart;
use crate::widgets::Prose;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub charts: Rc<Vec<Chart>>,
}

#[component]
pub fn Charts(Props { charts }: &Props) -> Html {
    html! {
        <div class="card charts" data-panel="charts">
            for Chart { title, latest, peak, past, ahead, baseline, playhead } in charts.iter() {
                <figure class="chart">
                    <figcaption>
                        <span class="muted"><Prose text={*title} /></span>
                        <b>{ latest }</b>
                        <span class="muted small push">{ "max " }{ peak }</span>
                    </figcaption>
                    <svg viewBox="0 -40 1000 1080" preserveAspectRatio="none" role="img"
                        aria-label={format!("{title} over time: now {latest}, at most {peak}")}>
                        <path class="axis" d="M0 1000H1000" />
                        <path class="baseline" d={baseline.clone()} />
                        <path class="ahead" d={ahead.clone()} />
                        <path class="past" d={past.clone()} />
                        <path class="now" d={format!("M{playhead} -40V1040")} />
                    </svg>
                </figure>
            }
        </div>
    }
}
