//! One run: its picture, its verdict and its counts.

use std::rc::Rc;

use yew::prelude::*;

use super::board::{BoardView, Mode};
use super::buttons::use_readonly;
use super::foot::Foot;
use super::summary::SummaryCard;
use super::traffic::Traffic;
use crate::playground::model::racks;
use crate::playground::model::seeds::Seeds;
use crate::playground::model::ui::{Display, Selection};
use crate::playground::panels::{Panel, Panels};
use crate::playground::scene::messages::Message;
use crate::playground::scene::outages::is_operated;
use crate::playground::scene::{RunScene, Scene};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Rc<Scene>,
    pub run: RunScene,
    /// The run that the controls edit. The other is only shown.
    pub is_main: bool,
    /// What tells it from the other, where a figure compares two.
    pub label: Option<AttrValue>,
    pub messages: Rc<Vec<Message>>,
    pub is_moving: bool,
    pub panels: Panels,
    pub display: Display,
    #[prop_or_default]
    pub seeds: Option<Rc<Seeds>>,
}

#[component]
pub fn RunView(props: &Props) -> Html {
    let Props { scene, run, is_main, panels, .. } = props;
    let (is_main, map) = (*is_main, use_node_ref());
    let mode = Mode { is_main, cards: panels.has(Panel::Cluster), logs: panels.has(Panel::Logs) };
    let tag = scene.baseline.as_ref().map(|_| if is_main { "B" } else { "A" });
    let listed = match scene.selection {
        Some(Selection::List(list, _)) => Some(list.count),
        _ => None,
    };
    let racks = use_memo(scene.setup.clone(), |setup| racks::shared(&setup.plan));
    let takes_clicks = !use_readonly() && is_main;
    let summary = html! {
        if panels.has(Panel::Verdict) || panels.has(Panel::Counts) {
            <SummaryCard summary={run.summary.clone()} panels={*panels} {is_main} {listed}
                {tag} is_quiet={panels.is_figure && props.is_moving}
                hint={scene.hint.clone().filter(|_| is_main)} fix={scene.fix.clone()}
                seeds={props.seeds.clone()} seed={scene.setup.scenario.seed} />
        }
    };
    let picture = html! {
        if mode.cards || mode.logs {
            <div class="card picture">
                <div class="board-scroll">
                    <div ref={&map} class="map" data-panel={mode.cards.then_some("cluster")}>
                        <BoardView board={run.board.clone()} {mode} invited={scene.invited} />
                        if mode.cards {
                            <Traffic board={run.board.clone()} messages={props.messages.clone()}
                                map={&map} is_main={takes_clicks} is_moving={props.is_moving} />
                        }
                    </div>
                </div>
                if is_main && panels.has(Panel::Tools) {
                    <Foot chips={run.board.chips.clone()} racks={(*racks).clone()}
                        display={props.display} {mode} is_figure={panels.is_figure} />
                }
            </div>
        }
    };
    let parts = if panels.is_figure { [picture, summary] } else { [summary, picture] };
    html! {
        <section class={classes!("run", if is_main { "main" } else { "baseline" },
                is_operated(&scene.setup.scenario).then_some("operated"))}
            // A host's page may hold many figures, which are not its landmarks.
            role={panels.is_figure.then_some("group")}
            aria-label={tag.map_or("The run".into(), |tag| format!("Run {tag}"))}>
            if let Some((tag, label)) = tag.zip(props.label.as_ref()) {
                <p class="run-label"><span class="tag">{ tag }</span><code>{ label }</code></p>
            }
            { for parts }
        </section>
    }
}
