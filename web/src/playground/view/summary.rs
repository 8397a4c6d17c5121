//! One sentence on what happened, the counts, and a hint.

use std::rc::Rc;

use highwater_audit::Count;
use highwater_explain::count_label;
use highwater_lesson::Focus;
use yew::prelude::*;

use super::buttons::{CommandButton, use_send};
use super::seeds::{SeedRanges, SeedsButton};
use crate::glossary;
use crate::playground::model::command::Command;
use crate::playground::model::edit::Edit;
use crate::playground::model::reruns::Fix;
use crate::playground::model::seeds::Seeds;
use crate::playground::model::ui::Selection;
use crate::playground::panels::{Panel, Panels};
use crate::playground::scene::Lit;
use crate::playground::scene::hint::Hint;
use crate::playground::scene::summary::{Summary, Total};
use crate::widgets::{Prose, tone_class};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub summary: Rc<Summary>,
    pub panels: Panels,
    /// "A" or "B", in a comparison.
    pub tag: Option<&'static str>,
    pub is_main: bool,
    /// Its headline is not read out as it changes.
    pub is_quiet: bool,
    /// The count whose records the inspector lists.
    pub listed: Option<Count>,
    pub hint: Option<Hint>,
    pub fix: Option<Rc<Fix>>,
    pub seeds: Option<Rc<Seeds>>,
    pub seed: u64,
}

#[component]
pub fn SummaryCard(props: &Props) -> Html {
    let Props { summary, panels, is_main, .. } = props;
    let verdict = &summary.verdict;
    // A figure has no worker.
    let offer = (*is_main && !panels.is_figure).then(|| html! { <SeedsButton /> });
    let live = is_main.then_some(if props.is_quiet { "off" } else { "polite" });
    let has_detail = !(panels.is_figure && panels.has(Panel::Narration));
    let tiles = |counts: &[(Count, u64)]| {
        html! {
            for &(count, value) in counts {
                <Tile key={count.field()} {count} {value} is_main={*is_main}
                    is_harm={summary.is_harm(count)}
                    is_button={*is_main && panels.has(Panel::Inspector)}
                    is_listed={props.listed == Some(count)} />
            }
        }
    };
    html! {
        <div class="card summary">
            if panels.has(Panel::Verdict) {
                <p class="verdict" data-panel="verdict">
                    if let Some(tag) = props.tag {
                        <span class="tag">{ tag }</span>
                    }
                    // The detail changes with every record, which is too often to be read aloud.
                    <strong class={tone_class(verdict.tone)} aria-live={live}>
                        <Prose text={verdict.headline.clone()} />
                    </strong>
                    if has_detail {
                        { " " }
                        <span><Prose text={verdict.detail.clone()} /></span>
                    }
                </p>
            }
            if panels.has(Panel::Counts) {
                <div class="counts" data-panel="counts">
                    { tiles(&summary.counts) }
                    { for summary.totals.iter().map(|it| total(it, *is_main && panels.has(Panel::Inspector))) }
                    <details class="fold">
                        <summary><span class="roomy">{ summary.fold_label() }</span></summary>
                        <div class="unfolded">{ tiles(&summary.folded) }{ offer.clone() }</div>
                    </details>
                    { offer }
                    if let Some(fix) = &props.fix {
                        <CommandButton class="button primary push"
                            command={Command::Edit(Edit::Replace(fix.scenario.clone()))}>
                            { format!("Try {}", fix.label) }
                        </CommandButton>
                    }
                </div>
            }
            if let Some(Hint { tone, text, button }) = &props.hint {
                <div class={classes!("hint", tone_class(*tone))}>
                    <p><Prose text={text.clone()} code=true /></p>
                    if let Some((label, command)) = button {
                        <CommandButton command={command.clone()}>{ *label }</CommandButton>
                    }
                </div>
            }
            if let Some(seeds) = &props.seeds {
                <SeedRanges {seeds} seed={props.seed} />
            }
        </div>
    }
}

fn total(total: &Total, is_button: bool) -> Html {
    let class =
        if total.details == Selection::Outages { "count warn downtime" } else { "count warn" };
    let content = html! {
        <>
            <b data-total={total.name}>{ &total.value }</b>
            { " " }
            <span class="term" data-definition={total.definition}>{ total.label }</span>
        </>
    };
    html! {
        if is_button {
            <CommandButton {class} description={total.definition} command={Command::Inspect(total.details)}>
                { content }
            </CommandButton>
        } else {
            <div {class}>{ content }</div>
        }
    }
}

#[derive(PartialEq, Properties)]
struct TileProps {
    count: Count,
    value: u64,
    is_harm: bool,
    is_main: bool,
    is_button: bool,
    is_listed: bool,
}

#[component]
fn Tile(&TileProps { count, value, is_harm, is_main, is_button, is_listed }: &TileProps) -> Html {
    let onclick = use_send().reform(move |_| match is_listed {
        true => Command::CloseInspector,
        false => Command::Inspect(Selection::count(count)),
    });
    let lit = use_context::<Lit>().unwrap_or_default().class(Focus::Count(count));
    let class = classes!("count", (value > 0 && is_harm).then_some("bad"), lit);
    let (field, definition) = (count.field(), glossary::count(count));
    let content = html! {
        <>
            <b data-count={is_main.then_some(field)} data-baseline-count={(!is_main).then_some(field)}>
                { value }
            </b>
            { " " }
            <span class="term" data-definition={definition}>{ count_label(count) }</span>
        </>
    };
    html! {
        if is_button {
            <button {class} aria-expanded={is_listed.to_string()} aria-description={definition} {onclick}>
                { content }
            </button>
        } else {
            <div {class}>{ content }</div>
        }
    }
}
