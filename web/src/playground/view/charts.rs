//! Small charts of the whole run, with the playhead across them.

use std::rc::Rc;

use highwater_replay::Sample;
use highwater_scenario::Plan;
use yew::prelude::*;

use crate::playground::scene::charts::Chart;
use crate::widgets::{Prose, data_address};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub charts: Rc<Vec<Chart>>,
    pub plan: Rc<Plan>,
    /// To be offered as a file.
    pub series: Option<Rc<[Sample]>>,
}

#[component]
pub fn Charts(Props { charts, plan, series }: &Props) -> Html {
    let file = use_memo((plan.clone(), series.clone()), |(plan, series)| {
        let csv = highwater_explain::csv(plan, series.as_ref()?);
        Some(AttrValue::from(data_address("text/csv", &csv)))
    });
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
            if let Some(href) = &*file {
                <a class="button small quiet" download="charts.csv" {href} aria-label="Download the charts as CSV">
                    { "CSV" }
                </a>
            }
        </div>
    }
}
