//! Asks for the facts that a finding lacks. They go together, because each answer takes a new search.

use std::collections::BTreeMap;

use highwater_messages::Assumption;
use yew::prelude::*;

use super::provider::use_check;
use super::state::Action;
use crate::widgets::value_of;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub questions: Vec<Assumption>,
}

#[component]
pub fn FactsForm(Props { questions }: &Props) -> Html {
    let ((_, act), typed) = (use_check(), use_state(BTreeMap::<String, String>::new));
    let mut answers = (*typed).clone();
    answers.retain(|_, value| !value.trim().is_empty());
    let is_blank = answers.is_empty();
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        answers.clone().into_iter().for_each(|(name, value)| act.emit(Action::Answer(name, value)));
    };
    let field = |Assumption { name, label, hint, .. }: &Assumption| {
        let (value, name, typed) = (typed.get(name).cloned(), name.clone(), typed.clone());
        let oninput = move |event: InputEvent| {
            let mut all = (*typed).clone();
            all.insert(name.clone(), value_of(&event));
            typed.set(all);
        };
        html! {
            <label class="check-fact">
                { label }
                <input type="text" class="field small" placeholder={hint.clone()} spellcheck="false"
                    autocomplete="off" autocapitalize="off" value={value.unwrap_or_default()} {oninput} />
            </label>
        }
    };
    html! {
        <form class="row check-question check-facts-form" {onsubmit}>
            { for questions.iter().map(field) }
            <button class="button small" disabled={is_blank}>{ "Check with these answers" }</button>
        </form>
    }
}
