//! What the import made of the files: assumptions, warnings, effective values, what is left out.

use highwater_messages::{Assumption, Value};
use yew::prelude::*;

use super::provider::use_check;
use super::state::Action;
use crate::widgets::{Prose, Select, TextField};

#[component]
pub fn Assumptions() -> Html {
    let (state, act) = use_check();
    // They stay while a choice may be what the error is about, so that it can be taken back.
    let has_choices = !state.choices.is_empty();
    let Some(account) = state.account.as_ref().filter(|_| state.error.is_none() || has_choices)
    else {
        return Html::default();
    };
    let field = |Assumption { name, label, value, options, source }: &Assumption| {
        let chosen = state.choices.iter().find(|choice| choice.0 == *name);
        let (value, key, name) =
            (chosen.map_or(value, |choice| &choice.1).clone(), name.clone(), name.clone());
        let choose = act.reform(move |value| Action::Choose(name.clone(), value));
        let (label, description, names) =
            (AttrValue::from(label.clone()), source.clone(), options.clone());
        html! {
            <div {key} class="check-assumption">
                <span aria-hidden="true">{ &label }</span>
                if options.is_empty() {
                    <TextField {label} {description} {value} on_change={choose} />
                } else {
                    <Select {label} {description} names={names.clone()}
                        chosen={options.iter().position(|option| *option == value).unwrap_or(0)}
                        on_pick={choose.reform(move |place: usize| names[place].clone())} />
                }
                <p class="muted small">{ source }</p>
            </div>
        }
    };
    html! {
        <section class="card stack" aria-label="Assumptions">
            <div class="row">
                <h3 class="eyebrow">{ "Assumptions" }</h3>
                if has_choices {
                    <button class="button quiet small push" onclick={act.reform(|_| Action::ResetChoices)}>
                        { "Reset" }
                    </button>
                }
            </div>
            <>{ for account.assumptions.iter().map(field) }</>
        </section>
    }
}

#[component]
pub fn Warnings() -> Html {
    let (state, _) = use_check();
    let Some(account) = state.current_account().filter(|account| !account.warnings.is_empty())
    else {
        return Html::default();
    };
    card(
        "Warnings",
        html! {
            <ul class="stack check-plain">
                for warning in &account.warnings {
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
        },
    )
}

#[component]
pub fn Findings() -> Html {
    let (state, _) = use_check();
    let Some(account) = state.current_account() else { return Html::default() };
    let (notable, others): (Vec<_>, Vec<_>) =
        account.values.iter().partition(|value| value.is_notable);
    let settings = html! {
        <>
            { table(&notable) }
            <details><summary>{ "All other settings" }</summary>{ table(&others) }</details>
            <p><a href={format!("#{}", account.link)}>{ "Open these settings in the playground" }</a></p>
        </>
    };
    let lines: Vec<&String> = account.scaling.iter().chain(&state.notes).collect();
    let left_out = html! {
        <>
            if !lines.is_empty() {
                <ul class="check-list">for line in &lines { <li>{ *line }</li> }</ul>
            }
            if !account.not_modelled.is_empty() {
                <p>{ "Not modelled: " }<code class="muted">{ account.not_modelled.join(", ") }</code></p>
            }
        </>
    };
    html! {
        <>
            { card("Effective settings", settings) }
            if !lines.is_empty() || !account.not_modelled.is_empty() {
                { card("Left out", left_out) }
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
