//! The card beside the picture that tells a lesson or sets a challenge.

use std::rc::Rc;

use highwater_explain::plural;
use highwater_lesson::{Findings, review};
use highwater_scenario::{Error, Scenario};
use yew::prelude::*;

use super::challenge::ChallengeCard;
use super::steps::Steps;
use super::{CourseListing, text, untold};
use crate::playground::model::document::Setup;
use crate::playground::model::reading::Reading;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub published: Rc<Scenario>,
    pub setup: Setup,
    pub lesson: Option<Result<Reading, Error>>,
    pub step: usize,
}

#[component]
pub fn Guide(Props { published, setup, lesson, step }: &Props) -> Html {
    // The reader may have opened a file of their own in the lesson's place.
    let listing = use_context::<CourseListing>().filter(|listing| listing.file == *published);
    // The site's own lessons are reviewed by its tests.
    let faults = use_memo((published.clone(), listing.is_some()), |(file, is_listed)| {
        let findings = match lesson.as_ref().and_then(|it| Some(&it.as_ref().ok()?.taught)) {
            _ if *is_listed => Findings::default(),
            Some(it) => Findings::of_lesson(
                file,
                &it.lesson,
                &Vec::from_iter(it.tellings.iter().map(Rc::as_ref)),
            ),
            None => review(file).findings,
        };
        findings.faults().map(Error::to_string).collect::<Vec<_>>()
    });
    let title = if published.title.is_empty() { "Untitled lesson" } else { &published.title };
    html! {
        <section class="card guide" aria-label="Guide" data-panel="narration">
            { listing.as_ref().map(|listing| listing.place.clone()) }
            <h2 lang={published.lesson.as_ref().and_then(|it| it.language.clone())}>{ title }</h2>
            if !faults.is_empty() {
                <div class="faults small" role="alert"><details open={*step == 0}>
                    <summary class="bad">
                        { format!("This file has {} for its author to mend", plural(faults.len() as u64, "fault")) }
                    </summary>
                    <ul tabindex="0">{ for faults.iter().map(|fault| html! { <li>{ text(fault) }</li> }) }</ul>
                </details></div>
            }
            { match (lesson, &published.challenge) {
                (Some(Ok(reading)), _) => html! {
                    <Steps reading={reading.clone()} step={*step} {listing} />
                },
                (Some(Err(error)), _) => untold(error),
                (None, Some(rules)) => html! {
                    <ChallengeCard start={published.clone()} rules={rules.clone()}
                        attempt={setup.scenario.clone()} {listing} />
                },
                (None, None) => Html::default(),
            } }
        </section>
    }
}
