//! Sentences, with their Kafka terms defined.

use highwater_explain::Tone;
use yew::prelude::*;

use crate::glossary;

#[derive(PartialEq, Properties)]
pub struct ProseProps {
    pub text: AttrValue,
    /// Backticks in it mark code. Nothing else is ever markup.
    #[prop_or_default]
    pub code: bool,
}

#[component]
pub fn Prose(ProseProps { text, code }: &ProseProps) -> Html {
    let annotated = |text| {
        html! {
            for (piece, definition) in glossary::annotate(text) {
                if definition.is_some() {
                    <span class="term" data-definition={definition}>{ piece }</span>
                } else {
                    { piece }
                }
            }
        }
    };
    html! {
        for (place, part) in text.split(|c| *code && c == '`').enumerate() {
            if place % 2 == 1 {
                <code>{ annotated(part) }</code>
            } else {
                { annotated(part) }
            }
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct TermProps {
    /// Its name in the glossary.
    pub of: AttrValue,
    pub children: Html,
}

/// A label of the picture, whose definition the keyboard can reach too.
#[component]
pub fn Term(TermProps { of, children }: &TermProps) -> Html {
    let definition = glossary::definition(of);
    html! {
        <span class="term" role="term" tabindex="0" data-definition={definition}
            aria-description={definition}>
            { children }
        </span>
    }
}

pub fn tone_class(tone: Tone) -> Option<&'static str> {
    match tone {
        Tone::Neutral => None,
        Tone::Good => Some("good"),
        Tone::Warning => Some("warn"),
        Tone::Bad => Some("bad"),
    }
}
