//! What the files leave open, and the user's choices for it.

use highwater_messages::{Assumption, GATE_FILE, Settle};
use yew::prelude::*;

use super::asides;
use super::more::use_more;
use super::provider::use_check;
use super::spotlight::Alert;
use super::state::Action;
use crate::widgets::{Select, TextField};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub class: Classes,
}

#[component]
pub fn Assumptions(Props { class }: &Props) -> Html {
    let (state, act) = use_check();
    let all = state.account.as_ref().map_or(&[][..], |account| &account.assumptions);
    let (shown, more) = use_more(all.len(), 18, "assumption");
    if all.is_empty() {
        return Html::default();
    }
    let chosen = |name: &str| state.choices.iter().find(|it| it.0 == name).map(|it| &it.1);
    let blamed = state.refusal.as_ref().and_then(|it| Some((it.choice.as_ref()?, &it.message)));
    let field = |assumption: &Assumption| {
        let name = assumption.name.clone();
        let choose = act.reform(move |value| Action::Choose(name.clone(), value));
        let in_doubt = !assumption.tries.is_empty();
        let value = chosen(&assumption.name).or((!in_doubt).then_some(&assumption.value));
        html! {
            <div key={assumption.name.as_str()} class="check-assumption">
                <span aria-hidden="true">{ &assumption.label }</span>
                { control(assumption, &assumption.label, value, choose) }
                <p class="muted small">{ &assumption.source }</p>
                if let Some((_, message)) = blamed.filter(|it| *it.0 == assumption.name) {
                    <Alert text={message.clone()} />
                }
            </div>
        }
    };
    // A choice is never out of sight, wherever it is in the list.
    let listed =
        all.iter().enumerate().filter(|(at, it)| *at < shown || chosen(&it.name).is_some());
    html! {
        <section class={classes!("stack", class.clone())} aria-label="Assumptions">
            <div class="row check-assumptions-head">
                <h3 class="eyebrow">{ "Assumptions" }</h3>
                if !state.choices.is_empty() {
                    <button class="button small push" onclick={act.reform(|_| Action::ResetChoices)}>
                        { "Reset" }
                    </button>
                }
            </div>
            if let Some((_, message)) = blamed.filter(|(name, _)| all.iter().all(|it| it.name != **name)) {
                <Alert text={message.clone()} />
            }
            if state.account.as_ref().is_some_and(|it| it.settings.len() > 1) {
                <p class="muted small">{ "A choice holds in every environment." }</p>
            }
            <div class="check-assumptions">{ for listed.map(|(_, it)| field(it)) }</div>
            { more }
            if !state.folders.held.is_empty() && !state.choices.is_empty() && blamed.is_none() {
                { asides::lines(&for_the_gate(&state.choices)) }
            }
        </section>
    }
}

fn for_the_gate(choices: &[(String, String)]) -> Settle {
    // TOML reads a string as JSON writes it.
    let quoted = |text: &str| serde_json::to_string(text).unwrap_or_default();
    let lines =
        choices.iter().map(|(name, value)| format!("\n{} = {}", quoted(name), quoted(value)));
    Settle {
        lead: format!("To keep your choices, add this to {GATE_FILE}:"),
        lines: format!("[assume]{}", String::from_iter(lines)),
    }
}

/// With no `value`, it shows none as chosen: any of them is an answer, the first included.
pub fn control(
    Assumption { options, source, tries, hint, .. }: &Assumption,
    label: &str,
    value: Option<&String>,
    choose: Callback<String>,
) -> Html {
    let (label, description) = (AttrValue::from(label.to_owned()), source.clone());
    if options.is_empty() {
        let placeholder = hint.clone().or((!tries.is_empty()).then(|| "Type a value".into()));
        let value = value.cloned().unwrap_or_default();
        return html! { <TextField {label} {description} {value} {placeholder} on_change={choose} /> };
    }
    let chosen = options.iter().position(|option| Some(option) == value);
    let prompt = chosen.is_none().then(|| "Choose…".to_owned());
    let names = Vec::from_iter(prompt.iter().chain(options).cloned());
    let values = Vec::from_iter(prompt.map(|_| String::new()).iter().chain(options).cloned());
    html! {
        <Select {label} {description} {names} values={values.clone()} chosen={chosen.unwrap_or(0)}
            on_pick={choose.reform(move |place: usize| values[place].clone())} />
    }
}
