//! What the import made of the files: warnings, effective values, and what is left out.

use std::rc::Rc;

use highwater_messages::{Account, Value};
use yew::prelude::*;

use super::more::use_more;
use super::spotlight::WARNINGS;
use crate::widgets::{Prose, Select};

const SCENARIO: &str = "This is a Highwater scenario. A check takes its settings and its \
    applications, and brings faults of its own. The playground plays it as it is written.";

/// These are not read from the context, so that a search's progress does not draw them again.
#[derive(PartialEq, Properties)]
pub struct Props {
    pub account: Rc<Account>,
}

#[component]
pub fn Warnings(Props { account }: &Props) -> Html {
    let warnings = &account.warnings;
    let (shown, more) = use_more(warnings.len(), 10, "warning");
    if warnings.is_empty() {
        return Html::default();
    }
    html! {
        <section class="card stack" aria-labelledby={WARNINGS}>
            <h3 id={WARNINGS} class="eyebrow" tabindex="-1">{ "Warnings" }</h3>
            <ul class="stack check-plain">
                for warning in &warnings[..shown] {
                    <li class="callout warn">
                        <div class="row">
                            if !warning.key.is_empty() {
                                <code>{ &warning.key }</code>
                            }
                            <span class="muted small">{ &warning.place }</span>
                        </div>
                        <Prose text={warning.message.clone()} />
                    </li>
                }
            </ul>
            { more }
        </section>
    }
}

#[component]
pub fn Settings(Props { account }: &Props) -> Html {
    let picked = use_state(|| 0);
    let chosen = if *picked < account.settings.len() { *picked } else { 0 };
    let Some(shown) = account.settings.get(chosen) else { return Html::default() };
    let (notable, others): (Vec<_>, Vec<_>) =
        shown.values.iter().partition(|value| value.is_notable);
    let names = Vec::from_iter(account.settings.iter().map(|it| it.environment.clone()));
    let picker = html! {
        if names.len() > 1 {
            <p><Select label="Environment" {names} {chosen} on_pick={move |place| picked.set(place)} /></p>
        }
    };
    let settings = |link| {
        html! {
            <>
                if account.is_scenario {
                    <p>{ SCENARIO }</p>
                } else {
                    if shown.environment.is_empty() {
                        { table(&notable) }
                    } else {
                        // A repository has pages of them.
                        <details><summary>{ "The settings that matter most" }</summary>{ table(&notable) }</details>
                    }
                    <details><summary>{ "All other settings" }</summary>{ table(&others) }</details>
                }
                <p><a href={format!("#{link}")}>{ "Open these settings in the playground" }</a></p>
                for line in &shown.scaling {
                    <p class="muted small">{ line }</p>
                }
            </>
        }
    };
    html! {
        <>
            if shown.link.is_some() || account.settings.len() > 1 {
                { card("Effective settings", html! { <>{ picker }{ shown.link.as_ref().map(settings) }</> }) }
            }
            if !account.not_modelled.is_empty() {
                { card("Not modelled", html! { <code class="muted">{ account.not_modelled.join(", ") }</code> }) }
            }
        </>
    }
}

fn card(title: &'static str, body: Html) -> Html {
    html! { <section class="card stack" aria-label={title}><h3 class="eyebrow">{ title }</h3>{ body }</section> }
}

fn table(values: &[&Value]) -> Html {
    html! {
        <table class="table check-values">
            <thead class="unseen">
                <tr>for name in ["Setting", "Value", "From"] { <th scope="col">{ name }</th> }</tr>
            </thead>
            for values in values.chunk_by(|a, b| a.owner == b.owner) {
                <tbody>
                    <tr><th class="check-owner" colspan="3" scope="rowgroup">{ &values[0].owner }</th></tr>
                    for value in values {
                        <tr>
                            <th scope="row"><code><Prose text={value.key.clone()} /></code></th>
                            <td><code>{ &value.value }</code></td>
                            <td class={classes!("small", (!value.is_from_file).then_some("muted"))}>
                                { &value.source }
                            </td>
                        </tr>
                    }
                </tbody>
            }
        </table>
    }
}
