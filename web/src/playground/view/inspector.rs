//! What was clicked: one record's story, the records behind a count, or the event log. The focus
//! follows the user into it, and goes back to where it was when it closes.

use std::rc::Rc;

use highwater_audit::Count;
use highwater_explain::{Tone, count_label, plural};
use highwater_history::RecordId;
use highwater_replay::Subject;
use highwater_scenario::Clock;
use web_sys::Element;
use yew::prelude::*;

use super::buttons::{CommandButton, tool, use_send};
use super::events::{Events, moment};
use super::outages::OutagePanel;
use crate::playground::model::command::Command;
use crate::playground::model::edit::Edit;
use crate::playground::model::ui::{List, Selection};
use crate::playground::panels::{Panel, Panels};
use crate::playground::scene::inspector::{EventLog, FixStatus, PAGE, RecordList, RecordStory};
use crate::playground::scene::outages::OutageList;
use crate::widgets::{Icon, Prose, Select, focus, tone_class};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panels: Panels,
    /// The selection that the scene was made for.
    pub selection: Option<Selection>,
    pub inspections: u32,
    pub story: Option<Rc<RecordStory>>,
    pub records: Option<Rc<RecordList>>,
    pub events: Option<Rc<EventLog>>,
    pub outages: Option<Rc<OutageList>>,
    pub start: Option<Clock>,
    pub filter: Option<Subject>,
    pub search: AttrValue,
    /// The playground's.
    pub root: NodeRef,
}

#[component]
pub fn Inspector(props: &Props) -> Html {
    let Props { panels, story, records, events, outages, start, .. } = props;
    let selection = props.selection.filter(|_| panels.has(Panel::Inspector));
    let node = use_node_ref();
    use_following_focus(&props.root, &node, selection.is_some(), props.inspections);

    let events = events
        .clone()
        .map(|log| html! { <Events {log} filter={props.filter} search={&props.search} start={*start} /> });
    let tab = |label: &'static str, to: Selection, pressed: bool| {
        html! { <CommandButton class="tab" command={Command::Inspect(to)} {pressed}>{ label }</CommandButton> }
    };
    let is_events = selection == Some(Selection::Events);
    html! {
        <>
            if let Some(selection) = selection {
                <section ref={node} class="card inspector" data-panel="inspector"
                    aria-label="Records and events">
                    <div class="inspector-head">
                        if let Selection::Record(_, Some(_)) = selection {
                            <CommandButton class="button small quiet" command={Command::Back}>
                                { Icon::BACK.draw() }{ "Back to the list" }
                            </CommandButton>
                        } else if !panels.is_figure {
                            { tab("Records", Selection::count(Count::Sent), records.is_some()) }
                            { tab("Events", Selection::Events, is_events) }
                            { tab("Outages", Selection::Outages, outages.is_some()) }
                        }
                        <span class="push" />
                        { tool(Icon::CLOSE, "Close", Some(Command::CloseInspector)) }
                    </div>
                    <div class="inspector-body">
                        if let Some(story) = story {
                            <Story story={story.clone()} start={*start} />
                        } else if let (Some(records), Selection::List(_, returning)) = (records, selection) {
                            <Records records={records.clone()} {returning} />
                        } else if let Some(list) = outages {
                            <OutagePanel list={list.clone()} start={*start} />
                        } else if is_events {
                            { events.clone() }
                        }
                    </div>
                </section>
            }
            if let Some(events) = events.filter(|_| panels.is_figure) {
                <div class="card">{ events }</div>
            }
        </>
    }
}

#[hook]
fn use_following_focus(root: &NodeRef, inspector: &NodeRef, is_open: bool, inspections: u32) {
    let find = |within: &NodeRef, selector: &str| {
        within.cast::<Element>()?.query_selector(selector).ok()?
    };
    let opener = use_mut_ref(|| None::<Element>);
    let (root, inspector, back) = (root.clone(), inspector.clone(), opener.clone());
    let playground = root.clone();
    use_effect_with(inspections, move |_| {
        if let Some(outside) = find(&root, ":focus:not(.inspector *)") {
            opener.replace(Some(outside));
        }
        // A list whose chooser has the focus is being leafed through.
        if find(&inspector, "select:focus").is_none() {
            focus(
                find(&inspector, "[data-first]")
                    .or_else(|| find(&inspector, "[aria-pressed=true]")),
            );
        }
    });
    use_effect_with(is_open, move |is_open| {
        let opener = back.borrow_mut().take_if(|_| !is_open);
        if find(&playground, ":focus").is_none() {
            focus(opener);
        }
    });
}

#[derive(PartialEq, Properties)]
struct StoryProps {
    story: Rc<RecordStory>,
    start: Option<Clock>,
}

#[component]
fn Story(StoryProps { story, start }: &StoryProps) -> Html {
    let RecordStory { name, story, next, remedy } = &**story;
    html! {
        <div class="stack">
            <h3 tabindex="-1" data-first="">
                <span class="eyebrow">{ name }</span>{ " " }
                <span class={tone_class(story.tone)}>{ &story.title }</span>
            </h3>
            <ol class="moments">
                for step in &story.steps {
                    { moment(*start, step, tone_class(step.tone).filter(|_| step.tone != Tone::Good)) }
                }
            </ol>
            for why in &story.why {
                <p><Prose text={why.clone()} /></p>
            }
            { match remedy {
                None => Html::default(),
                Some(FixStatus::Searching) => html! {
                    <p class="callout muted">{ "Replaying under other settings…" }</p>
                },
                Some(FixStatus::NoneFound) => html! {
                    <p class="callout">{ "None of the settings tried would have spared it." }</p>
                },
                Some(FixStatus::Found(fix)) => html! {
                    <div class="callout good stack">
                        <p><strong>{ "With " }<code>{ &fix.label }</code>{ ": " }</strong>{ &fix.effect }</p>
                        <div class="row tight">
                            <CommandButton class="button small primary"
                                command={Command::Edit(Edit::Replace(fix.scenario.clone()))}>
                                { "Apply" }
                            </CommandButton>
                            <CommandButton command={Command::Compare(Some(fix.scenario.clone()))}>
                                { "Compare side by side" }
                            </CommandButton>
                        </div>
                    </div>
                },
            } }
            if let Some(next) = next {
                <div>
                    <CommandButton command={Command::Seek(*next)}>
                        { "What happens to it next?" }
                    </CommandButton>
                </div>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct RecordsProps {
    records: Rc<RecordList>,
    /// The record whose story the user has come back from.
    returning: Option<RecordId>,
}

#[component]
fn Records(RecordsProps { records, returning }: &RecordsProps) -> Html {
    let RecordList { list, counts, causes, records, total } = &**records;
    let (send, list @ List { count, page }) = (use_send(), *list);
    let names = Count::ALL
        .iter()
        .zip(counts)
        .map(|(count, value)| format!("{} ({value})", count_label(*count)));
    let first = returning.filter(|it| records.iter().any(|record| record.0 == *it));
    let first = first.or(records.first().map(|record| record.0));
    let turn = |label: &'static str, page: Option<usize>| {
        let command =
            page.map(|page| Command::Inspect(Selection::List(List { count, page }, None)));
        html! { <CommandButton {command}>{ label }</CommandButton> }
    };
    html! {
        <div class="stack">
            <Select label="Count" names={names.collect::<Vec<_>>()} chosen={count as usize}
                on_pick={send.reform(|place: usize| Command::Inspect(Selection::count(Count::ALL[place])))} />
            for cause in causes {
                <p><Prose text={cause.clone()} /></p>
            }
            <div class="records">
                for &(record, ref label, ref name) in records {
                    <button class={classes!("record", count.is_harm().then_some("bad"))}
                        aria-label={name.clone()}
                        data-first={(first == Some(record)).then_some("")}
                        onclick={send.reform(move |_| Command::Inspect(Selection::Record(record, Some(list))))}>
                        { label }
                    </button>
                }
            </div>
            <div class="row">
                <span class="muted small">{ plural(*total as u64, "record") }</span>
                if *total > PAGE {
                    { turn("Earlier", page.checked_sub(1)) }
                    { turn("Later", Some(page + 1).filter(|next| next * PAGE < *total)) }
                }
            </div>
        </div>
    }
}
