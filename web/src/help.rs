//! The Help page: how to read the picture, the keys, and the glossary.

use highwater_audit::Count;
use highwater_explain::count_label;
use yew::prelude::*;

use crate::glossary::{self, TERMS};
use crate::host::use_host;
use crate::playground::{KEYS, Legend};
use crate::widgets::Prose;

const INTRODUCTION: [&str; 3] = [
    "A producer sends records to the leader of a partition, which appends each to its log. The \
     followers fetch them from the leader, and so does the consumer.",
    "In the playground each broker has its log beside it, with one column for each offset. The \
     vertical line is the high watermark. The consumer's row shows what it has processed, and the \
     diamond is its committed offset.",
    "Crash a broker, or find other faults in a card's ⋯ menu. Then move a setting: Highwater plays \
     the same faults again at once. Point at any dotted word for its definition, and click a record \
     for its story.",
];

#[component]
pub fn Help() -> Html {
    let manual = use_host().manual();
    html! {
        <article class="document help-page">
            <h2>{ "Help" }</h2>
            if let Some(manual) = manual {
                <p>
                    <a href={manual}>{ "The manual" }</a>
                    { " has a five-minute tutorial, and shows how to teach, embed a figure, check a \
                       repository and rehearse an operation." }
                </p>
            }
            for paragraph in INTRODUCTION {
                <p>{ paragraph }</p>
            }
            <section class="card stack">
                <h2>{ "Legend" }</h2>
                <Legend />
            </section>
            { list("Keys", KEYS.into()) }
            { list("Glossary", TERMS.iter().map(|term| (term.name, term.definition)).collect()) }
            { list("Counts", Count::ALL.map(|count| (count_label(count), glossary::count(count))).into()) }
        </article>
    }
}

fn list(title: &'static str, entries: Vec<(&'static str, &'static str)>) -> Html {
    html! {
        <section class="card stack">
            <h2>{ title }</h2>
            <dl>
                for (name, meaning) in entries {
                    <div>
                        <dt><Prose text={name} code=true /></dt><dd><Prose text={meaning} code=true /></dd>
                    </div>
                }
            </dl>
        </section>
    }
}
