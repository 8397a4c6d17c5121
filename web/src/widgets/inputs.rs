//! Form controls that show what their owner says. Each draws itself again after a change, so that
//! a value which the owner refuses does not stay on show.

use std::ops::RangeInclusive;

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// What the input or text area that fired `event` now holds.
pub fn value_of(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

#[hook]
fn use_redraw_after<T: 'static>(callback: &Callback<T>) -> Callback<T> {
    let (redraw, callback) = (use_force_update(), callback.clone());
    Callback::from(move |value| {
        callback.emit(value);
        redraw.force_update();
    })
}

#[derive(PartialEq, Properties)]
pub struct ChoiceProps {
    pub label: AttrValue,
    pub names: Vec<String>,
    /// A place in `names`, as is what `on_pick` is given.
    pub chosen: usize,
    pub on_pick: Callback<usize>,
    /// What each name stands for, where that is spelled otherwise.
    #[prop_or_default]
    pub values: Vec<String>,
    #[prop_or_default]
    pub description: Option<AttrValue>,
}

#[component]
pub fn Select(props: &ChoiceProps) -> Html {
    let (node, chosen) = (use_node_ref(), props.chosen);
    // Yew controls the value of an `input`, but not that of a `select`.
    let select = node.clone();
    use_effect(move || {
        select
            .cast::<HtmlSelectElement>()
            .inspect(|select| select.set_selected_index(chosen as i32));
    });
    let onchange = use_redraw_after(&props.on_pick).reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
    });
    html! {
        <select ref={node} class="field small" aria-label={&props.label}
            aria-description={&props.description} {onchange}>
            for (place, name) in props.names.iter().enumerate() {
                <option value={props.values.get(place).unwrap_or(name).clone()} selected={place == chosen}>
                    { name }
                </option>
            }
        </select>
    }
}

/// Radio buttons side by side. Those of one label must be in different forms.
#[component]
pub fn Segments(props: &ChoiceProps) -> Html {
    let on_pick = use_redraw_after(&props.on_pick);
    html! {
        <div class="segments" role="radiogroup" aria-label={&props.label}
            aria-description={&props.description}>
            for (place, name) in props.names.iter().enumerate() {
                <label>
                    <input type="radio" name={&props.label} checked={place == props.chosen}
                        onchange={on_pick.reform(move |_| place)} />
                    { name }
                </label>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct TextFieldProps {
    #[prop_or_default]
    pub label: Option<AttrValue>,
    pub value: AttrValue,
    /// On Enter, or on leaving the field.
    pub on_change: Callback<String>,
    #[prop_or(classes!("field", "small"))]
    pub class: Classes,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    #[prop_or_default]
    pub description: Option<AttrValue>,
}

#[component]
pub fn TextField(props: &TextFieldProps) -> Html {
    // Yew puts `value` back at every render, so what is half typed has to be held here.
    let typed = use_state(|| None::<AttrValue>);
    let (typing, done, on_change) = (typed.setter(), typed.setter(), props.on_change.clone());
    let oninput = move |event: InputEvent| typing.set(Some(value_of(&event).into()));
    let onchange = move |event: Event| {
        on_change.emit(value_of(&event));
        done.set(None);
    };
    let left = typed.setter();
    html! {
        <input type="text" class={props.class.clone()} aria-label={&props.label}
            aria-description={&props.description} placeholder={&props.placeholder}
            spellcheck="false" autocomplete="off" value={typed.as_ref().unwrap_or(&props.value)}
            {oninput} {onchange} onblur={move |_| left.set(None)} />
    }
}

#[derive(PartialEq, Properties)]
pub struct SliderProps {
    pub label: AttrValue,
    pub range: RangeInclusive<i32>,
    pub value: i32,
    /// The value in words.
    pub spoken: AttrValue,
    /// At each step of a drag.
    pub on_move: Callback<i32>,
    #[prop_or_default]
    pub on_release: Callback<i32>,
    /// A second, fainter fill, up to this value.
    #[prop_or_default]
    pub ahead: Option<i32>,
    #[prop_or_default]
    pub description: Option<AttrValue>,
}

/// A range input over a drawn track, because a track's fill cannot be styled portably.
#[component]
pub fn Slider(props: &SliderProps) -> Html {
    let (min, max) = (*props.range.start(), *props.range.end());
    let line = |class: &'static str, to: i32| {
        let permille = (to - min) * 1000 / (max - min).max(1);
        html! { <line {class} x2={format!("{}.{}%", permille / 10, permille % 10)} y1="50%" y2="50%" /> }
    };
    let number = move |event: &Event| value_of(event).parse().unwrap_or(min);
    let oninput = props.on_move.reform(move |event: InputEvent| number(&event));
    let onchange = use_redraw_after(&props.on_release).reform(move |event| number(&event));
    // Yew sets the value before the bounds, so a browser may have clamped it to the old ones.
    let (node, value) = (use_node_ref(), props.value);
    use_effect_with((node.clone(), min, max), move |(node, ..)| {
        node.cast::<HtmlInputElement>().inspect(|input| input.set_value_as_number(value.into()));
    });
    html! {
        <div class="slider">
            <svg aria-hidden="true">
                { line("rail", max) }
                { line("ahead", props.ahead.unwrap_or(min)) }
                { line("filled", value) }
            </svg>
            <input ref={node} type="range" min={min.to_string()} max={max.to_string()}
                value={value.to_string()} aria-label={&props.label} aria-valuetext={&props.spoken}
                aria-description={&props.description} {oninput} {onchange} />
        </div>
    }
}
