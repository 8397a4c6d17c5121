//! How far a lesson's run can be trusted: its caveats, and the same run on real Kafka.

use highwater_explain::{count_label, number, plural};
use highwater_lesson::recorded::Recorded;
use highwater_lesson::shortened_timers;
use yew::prelude::*;

use super::{CourseListing, text};
use crate::playground::model::reading::Reading;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub reading: Reading,
    pub listing: Option<CourseListing>,
}

#[component]
pub fn About(Props { reading, listing }: &Props) -> Html {
    let (lesson, telling) = (&reading.taught.lesson, &reading.telling);
    let recorded =
        listing.as_ref().and_then(|it| it.recorded.get(telling.variant as usize)?.as_ref());
    html! {
        <>
            if let Some(note) = &lesson.note {
                <p class="small muted" lang={lesson.language.clone()}>{ text(note) }</p>
            }
            if let Some(recorded) = recorded.filter(|_| !reading.is_own) {
                <details class="small">
                    <summary class="muted">{ "The same run on real Kafka" }</summary>
                    { table(recorded, reading) }
                </details>
            }
            if let Some(timers) = shortened_timers(&telling.scenario) {
                <details class="small">
                    <summary class="muted">{ "Some timers are shorter than Kafka's defaults" }</summary>
                    <p>{ text(&timers) }</p>
                </details>
            }
        </>
    }
}

/// The counts at the end of this same scenario, simulated and recorded.
fn table(recorded: &Recorded, Reading { taught, telling, .. }: &Reading) -> Html {
    let other = taught.tellings.iter().find(|it| it.variant != telling.variant).unwrap_or(telling);
    let range = |(low, high)| match low == high {
        true => number(low),
        false => format!("{} to {}", number(low), number(high)),
    };
    let real = format!("Real Kafka {}, {}", recorded.kafka, plural(recorded.runs() as u64, "run"));
    html! {
        <table class="table evidence">
            <thead>
                <tr>
                    for name in ["At the end", "This model", &real] {
                        <th scope="col">{ name }</th>
                    }
                </tr>
            </thead>
            <tbody>
                for row in recorded.compare(&telling.report, &other.report) {
                    <tr>
                        <th scope="row">{ count_label(row.count) }</th>
                        <td>{ number(row.simulated) }</td>
                        <td>{ range(row.real) }</td>
                    </tr>
                }
            </tbody>
        </table>
    }
}
