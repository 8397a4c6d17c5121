//! Draws one control: radios, a list, a switch, a slider with a box to type in, or a text field.

use highwater_scenario::{Action, Target};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::buttons::{CommandButton, use_send};
use crate::playground::model::command::Command;
use crate::playground::model::edit::{Edit, Reach};
use crate::playground::model::knob::{Key, Knob};
use crate::playground::model::scale::Scale;
use crate::playground::model::shape::Shape;
use crate::widgets::{Icon, Prose, Segments, Select, Slider, TextField};

/// Choices that are no longer than this in all are shown side by side.
const MAX_RADIO_CHARACTERS: usize = 14;

/// How a control's new value takes effect.
#[derive(Clone, PartialEq)]
pub enum Effect {
    FromStart(Reach),
    /// As a `set` event on this target, at the playhead.
    FromNow(Option<Target>),
}

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub knob: Knob,
    pub effect: Effect,
    /// It shows its help and its default, and can be put back to that.
    #[prop_or_default]
    pub explains: bool,
}

impl Props {
    fn set(&self, value: String) -> Command {
        let Knob { owner, key, .. } = self.knob;
        match &self.effect {
            Effect::FromStart(reach) => {
                Command::Edit(Edit::Set { owner, reach: *reach, key, value })
            }
            Effect::FromNow(target) => match self.knob.changes(value) {
                Ok(changes) => Command::act(Action::Set(changes), target.clone()),
                Err(why) => Command::Refuse(why.to_string()),
            },
        }
    }
}

#[component]
pub fn Control(props: &Props) -> Html {
    let Props { knob, effect, explains } = props;
    let (send, redraw, owned) = (use_send(), use_force_update(), props.clone());
    let set = send.reform(move |value| owned.set(value));
    let definition = AttrValue::from(knob.definition());
    let description = AttrValue::from(definition.replace('`', ""));
    let shown = if knob.value.is_empty() { String::new() } else { knob.shown() };
    let input = match &knob.shape {
        Shape::Switch => {
            let set = set.clone();
            let onchange = move |event: Event| {
                set.emit(event.target_unchecked_into::<HtmlInputElement>().checked().to_string());
                // A refused value must not stay on show.
                redraw.force_update();
            };
            html! {
                <input type="checkbox" class="switch" aria-label={knob.label}
                    aria-description={&description} checked={knob.value == "true"} {onchange} />
            }
        }
        Shape::Choice(choices) => choice(knob, choices, &description, &set),
        Shape::Text => html! {
            <TextField label={knob.label} description={&description} value={shown} placeholder="unset"
                on_change={set.reform(|text: String| text.trim_ascii().into())} />
        },
        &Shape::Slider(scale) => html! {
            <TextField class="exact" label="Exact value" value={shown} placeholder="unset"
                on_change={set.reform(move |text: String| scale.read(&text))} />
        },
    };
    let is_setting = matches!(knob.key, Key::Setting(_));
    let is_library = matches!(knob.key, Key::Field(it) if it.brings_defaults());
    let can_unset = knob.is_set && matches!(effect, Effect::FromStart(_));
    html! {
        <fieldset class={classes!("knob", explains.then_some("explained"), is_library.then_some("library"))}>
            <legend class="unseen">{ knob.label }</legend>
            <div class="head">
                <span class="title">
                    <span class={classes!(is_setting.then_some("code"), (!explains).then_some("term"))}
                        data-definition={(!explains).then(|| description.clone())}>
                        for part in parts(knob.label) {
                            { part }<wbr />
                        }
                    </span>
                    if knob.is_set && *explains {
                        <span class="changed" title="Set in this scenario">{ "•" }</span>
                    }
                </span>
                { input }
            </div>
            if let Shape::Slider(scale) = knob.shape {
                { slider(props, scale, &description, &send) }
            }
            if let Some(reason) = &knob.reason {
                <p class="reason">{ reason }</p>
            }
            if *explains {
                <div class="help">
                    <p><Prose text={definition} code=true /></p>
                    if can_unset {
                        <CommandButton class="button small quiet" command={props.set(String::new())}>
                            { Icon::UNDO.draw() }{ "Default" }
                        </CommandButton>
                    }
                </div>
            }
        </fieldset>
    }
}

/// A name, cut where a line may break: after a dot or an underscore, and between the words of a
/// long part such as `MaxProduceRequestsInflightPerBroker`.
fn parts(name: &str) -> Vec<&str> {
    const LONGEST_PART: usize = 14;
    let mut parts = Vec::new();
    for mut part in name.split_inclusive(['.', '_']) {
        let is_long = part.len() > LONGEST_PART;
        while let Some((hump, _)) = part.as_bytes().windows(2).enumerate().find(|(_, pair)| {
            is_long && pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
        }) {
            let (word, rest) = part.split_at(hump + 1);
            parts.push(word);
            part = rest;
        }
        parts.push(part);
    }
    parts
}

fn choice(
    knob: &Knob,
    choices: &[String],
    description: &AttrValue,
    set: &Callback<String>,
) -> Html {
    let mut values = choices.to_vec();
    if !values.contains(&knob.value) {
        values.push(knob.value.clone());
    }
    let names: Vec<String> = values.iter().map(|value| knob.show(value)).collect();
    let chosen = values.iter().position(|value| *value == knob.value).unwrap_or(0);
    let is_long = names.len() > 3 || names.concat().len() > MAX_RADIO_CHARACTERS;
    let picked = values.clone();
    let on_pick = set.reform(move |place: usize| picked[place].clone());
    html! {
        if is_long {
            <Select label={knob.label} {description} {names} {values} {chosen} {on_pick} />
        } else {
            <Segments label={knob.label} {description} {names} {chosen} {on_pick} />
        }
    }
}

fn slider(props: &Props, scale: Scale, description: &AttrValue, send: &Callback<Command>) -> Html {
    let (knob, stops) = (&props.knob, scale.stops());
    let last = stops.len() - 1;
    let place = scale.number(&knob.value).map_or(last, |value| scale.place(&stops, value));
    // An even scale holds the values themselves, which is what assistive tools and tests expect.
    let first = if scale.range.logarithmic { 0 } else { scale.range.min as i32 };
    let owned = props.clone();
    let moved = send.reform(move |at: i32| {
        match owned.set(scale.write(stops[((at - first) as usize).min(last)])) {
            Command::Edit(edit) => Command::Drag(edit),
            event => event,
        }
    });
    // An event is added once, where the thumb is let go.
    let (on_move, on_release) = match props.effect {
        Effect::FromStart(_) => (moved, send.reform(|_| Command::Release)),
        Effect::FromNow(_) => (Callback::noop(), moved),
    };
    html! {
        <Slider label={knob.label} {description} range={first..=first + last as i32}
            value={first + place as i32} spoken={knob.shown()} {on_move} {on_release} />
    }
}
