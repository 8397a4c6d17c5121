//! Puts the playground's panels together, for the page or for a figure.

use std::rc::Rc;

use highwater_lesson::Focus;
use yew::prelude::*;

use super::bar::Bar;
use super::charts::Charts;
use super::compare::Comparison;
use super::controls::Controls;
use super::guide::{Caption, Guide};
use super::inspector::Inspector;
use super::overlays::Overlays;
use super::run::RunView;
use super::timeline::Timeline;
use crate::playground::model::state::{State, next_millisecond};
use crate::playground::panels::{Panel, Panels};
use crate::playground::scene::{Lit, Motion, Scene};

/// A comparison with more brokers and consumers than this needs more height on a phone.
const FEW_ROWS: usize = 4;

pub struct Layout<'a> {
    pub state: &'a State,
    pub scene: &'a Rc<Scene>,
    pub motion: &'a Rc<Motion>,
    pub panels: Panels,
    /// By name. `None` is the usual side bar.
    pub controls: Option<Rc<[String]>>,
    /// What tells runs A and B apart.
    pub labels: Option<&'a [String; 2]>,
    pub root: &'a NodeRef,
}

impl Layout<'_> {
    pub fn classes(&self) -> Classes {
        let marks = self.scene.lit.0.iter().filter_map(|focus| match focus {
            Focus::Mark(mark) => Some(format!("lit-{mark}")),
            _ => None,
        });
        let plan = &self.state.document.main.plan;
        let is_crowded = usize::from(plan.brokers) + plan.consumers.len() > FEW_ROWS;
        classes!(
            "playground",
            if self.panels.is_figure { "figure" } else { "page" },
            self.panels.has(Panel::Narration).then_some("guided"),
            Classes::from_iter(marks),
            self.is_comparing().then_some("comparing"),
            (self.is_comparing() && is_crowded).then_some("crowded"),
        )
    }

    pub fn draw(&self) -> Html {
        // A figure is read from its picture down, and the page from its side bar across.
        match self.panels.is_figure {
            true => html! { <>{ self.stage() }{ self.side() }{ self.dock() }</> },
            false => html! { <>{ self.side() }{ self.stage() }{ self.dock() }</> },
        }
    }

    fn is_comparing(&self) -> bool {
        self.scene.baseline.is_some()
    }

    fn has_controls(&self) -> bool {
        !self.state.options.is_readonly && self.controls.as_ref().is_none_or(|it| !it.is_empty())
    }

    fn side(&self) -> Html {
        let Self { state, scene, panels, .. } = *self;
        let (document, ui) = (&state.document, &state.ui);
        let has_guide = panels.has(Panel::Narration) && !panels.is_figure;
        html! {
            <div class="side">
                <div class="side-top">
                    if let Some(published) = document.published.clone().filter(|_| has_guide) {
                        <Guide {published} setup={document.main.clone()} lesson={state.lesson.clone()}
                            step={state.reading().map_or(0, |it| it.step_at(self.motion.playhead))} />
                    }
                    if self.has_controls() || !panels.is_figure {
                        <Controls setup={document.main.clone()} chosen={ui.chosen}
                            names={self.controls.clone()} is_figure={panels.is_figure}
                            is_comparing={self.is_comparing()} />
                    }
                </div>
                <Inspector {panels} selection={scene.selection} inspections={scene.inspections}
                    story={scene.story.clone()} records={scene.records.clone()}
                    events={scene.events.clone()} filter={ui.event_filter}
                    outages={scene.outage_list.clone()} start={document.main.plan.starts_at}
                    search={ui.event_search.clone()} root={self.root} />
                if panels.is_figure {
                    { self.charts() }
                    if panels.has(Panel::Tools) {
                        { self.comparison() }
                    }
                }
            </div>
        }
    }

    fn stage(&self) -> Html {
        let Self { state, scene, motion, panels, .. } = *self;
        let (display, is_moving) = (state.ui.display, state.is_clock_running());
        let label = |run: usize| self.labels.map(|labels| AttrValue::from(labels[run].clone()));
        let has_caption = panels.has(Panel::Narration) && panels.is_figure;
        html! {
            <div class="stage">
                if !panels.is_figure {
                    { self.comparison() }
                }
                <ContextProvider<Lit> context={scene.lit.clone()}>
                    <div class="runs">
                        if let Some(run) = &scene.baseline {
                            <RunView scene={scene.clone()} run={run.clone()} is_main=false label={label(0)}
                                messages={motion.baseline.clone()} {panels} {display} {is_moving} />
                        }
                        <RunView scene={scene.clone()} run={scene.main.clone()} is_main=true label={label(1)}
                            messages={motion.main.clone()} {panels} {display} {is_moving}
                            seeds={state.seeds.clone()} />
                    </div>
                </ContextProvider<Lit>>
                if has_caption {
                    <Caption document={state.document.clone()} lesson={state.lesson.clone()}
                        runs={state.readings.clone()} step={scene.step} excerpt={state.options.excerpt}
                        is_changed={state.is_changed()} has_cards={panels.has(Panel::Cluster)} has_controls={self.has_controls()} />
                }
                if !panels.is_figure {
                    { self.charts() }
                }
            </div>
        }
    }

    fn comparison(&self) -> Html {
        html! {
            if self.is_comparing() {
                <Comparison document={self.state.document.clone()} outcomes={self.scene.outcomes.clone()}
                    is_figure={self.panels.is_figure} />
            }
        }
    }

    fn charts(&self) -> Html {
        html! {
            if let Some(charts) = &self.scene.charts {
                <Charts charts={charts.clone()} plan={self.scene.setup.plan.clone()}
                    series={self.scene.series.clone().filter(|_| !self.panels.is_figure)} />
            }
        }
    }

    fn dock(&self) -> Html {
        let Self { state, scene, motion, panels, .. } = *self;
        let (document, ui) = (&state.document, &state.ui);
        let timeline = panels.has(Panel::Timeline).then(|| super::timeline::Props {
            setup: document.main.clone(),
            scene: scene.clone(),
            motion: motion.clone(),
            transport: state.transport,
            excerpt: state.options.excerpt,
            can_undo: state.history.can_undo(),
            can_redo: state.history.can_redo(),
            is_published: document.published.is_some() || panels.is_figure,
        });
        let (full, slim) =
            if panels.has(Panel::Tools) { (timeline, None) } else { (None, timeline) };
        let reading = state.reading().filter(|_| panels.has(Panel::Narration));
        html! {
            <div class="dock">
                <Overlays overlay={ui.overlay.clone()} notice={ui.notice.clone()}
                    document={document.clone()} drafts={state.drafts.clone()} topic={ui.chosen.topic}
                    scene={ui.overlay.as_ref().map(|_| scene.clone())}
                    now={ui.overlay.as_ref().map(|_| next_millisecond(motion.playhead))} />
                if let Some(props) = full {
                    <Timeline ..props />
                }
                if panels.is_figure {
                    <Bar timeline={slim} reading={reading.cloned()} step={scene.step}
                        has_switch={!self.is_comparing() && !state.options.is_readonly} />
                }
            </div>
        }
    }
}
