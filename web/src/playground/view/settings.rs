//! The dialogs of settings: all of them, searchable, and those of one broker or rack.

use highwater_explain::{self as explain, Verdict};
use highwater_scenario::{Instant, Owner, Scenario, Setting, Target};
use yew::prelude::*;

use super::buttons::use_send;
use super::knob::{Control, Effect};
use crate::playground::model::command::Command;
use crate::playground::model::document::Setup;
use crate::playground::model::edit::Reach;
use crate::playground::model::in_force::as_of;
use crate::playground::model::knob::{Key, Knob, knobs, owner_name};
use crate::widgets::{Segments, Select, tone_class, value_of};

/// A search looks through everyone's settings, up to this many owners.
const MAX_SEARCHED: usize = 16;

#[derive(PartialEq, Properties)]
pub struct AllProps {
    pub setup: Setup,
    pub owner: Owner,
    pub now: Instant,
    pub verdict: Verdict,
}

#[component]
pub fn AllSettings(AllProps { setup, owner, now, verdict }: &AllProps) -> Html {
    let (send, search, from_now) = (use_send(), use_state(String::new), use_state(|| false));
    let scenario =
        if *from_now { as_of(setup, *now, None) } else { Scenario::clone(&setup.scenario) };
    let (owners, words) = (scenario.owners(), search.to_ascii_lowercase());
    let others = owners.iter().filter(|other| *other != owner && !words.trim_ascii().is_empty());
    let matches = |knob: &Knob| {
        let text = format!("{} {} {}", knob.name, knob.label, knob.help).to_ascii_lowercase();
        (knob.is_dynamic || !*from_now) && words.split(' ').all(|word| text.contains(word))
    };
    let section = |&owner: &Owner| {
        let effect = match *from_now {
            true => Effect::FromNow(target_of(&scenario, owner)?),
            false => Effect::FromStart(Reach::Owner),
        };
        let shown: Vec<Knob> =
            knobs(&scenario, &setup.plan, owner).into_iter().filter(matches).collect();
        (!shown.is_empty()).then(|| controls(&owner_name(&scenario, owner), shown, &effect))
    };
    let sections: Vec<Html> =
        [owner].into_iter().chain(others.take(MAX_SEARCHED)).filter_map(section).collect();

    let names: Vec<String> = owners.iter().map(|owner| owner_name(&scenario, *owner)).collect();
    let chosen = owners.iter().position(|other| other == owner).unwrap_or(0);
    let moments =
        vec!["From the start".into(), format!("From now ({})", explain::moment(&setup.plan, *now))];
    let (searching, timing) = (search.setter(), from_now.setter());
    html! {
        <div class="settings stack">
            <div class="row sticky">
                <input class="field search" type="search" placeholder="Search settings"
                    aria-label="Search settings"
                    value={(*search).clone()}
                    oninput={move |event: InputEvent| searching.set(value_of(&event))} />
                <Select label="Settings of" {names} {chosen}
                    on_pick={send.reform(move |place: usize| Command::Choose(owners[place]))} />
                <Segments label="Apply" names={moments} chosen={usize::from(*from_now)}
                    on_pick={move |place| timing.set(place == 1)} />
                { outcome(verdict) }
            </div>
            if sections.is_empty() {
                <p class="muted">{ "No setting matches." }</p>
            }
            <>{ for sections.into_iter() }</>
        </div>
    }
}

/// What a `set` event for the owner is aimed at, if there can be one.
fn target_of(scenario: &Scenario, owner: Owner) -> Option<Option<Target>> {
    Some(match owner {
        Owner::Cluster => None,
        Owner::Topic(index) => Some(Target::Topic(scenario.topics[index].name.clone())),
        Owner::Producer(index) => Some(Target::Producer(scenario.producers[index].name.clone())),
        Owner::Consumer(index) => Some(Target::Consumer(scenario.consumers[index].name.clone())),
        Owner::Output(_) => return None,
    })
}

#[derive(PartialEq, Properties)]
pub struct BrokerProps {
    pub setup: Setup,
    /// A broker or a rack.
    pub target: Target,
    pub now: Instant,
    pub verdict: Verdict,
}

#[component]
pub fn BrokerSettings(BrokerProps { setup, target, now, verdict }: &BrokerProps) -> Html {
    // The controller elects by its own settings, so a broker's would change nothing.
    let elections = Key::Setting(Setting::UncleanLeaderElectionEnable);
    let mut own = knobs(&as_of(setup, *now, Some(target)), &setup.plan, Owner::Cluster);
    own.retain(|knob| knob.is_dynamic && knob.key != elections);
    let since = format!("From {} on", explain::moment(&setup.plan, *now));
    html! {
        <div class="settings stack">
            <div class="row sticky">
                <p class="muted">{ "These beat the cluster's settings, and a topic's own beat these." }</p>
                { outcome(verdict) }
            </div>
            { controls(&since, own, &Effect::FromNow(Some(target.clone()))) }
        </div>
    }
}

fn controls(title: &str, knobs: Vec<Knob>, effect: &Effect) -> Html {
    html! {
        <form key={title} onsubmit={|event: SubmitEvent| event.prevent_default()}>
            <h3 class="eyebrow">{ title }</h3>
            <div class="knobs">
                for knob in knobs {
                    <Control key={knob.name} knob={knob.clone()} effect={effect.clone()} explains=true />
                }
            </div>
        </form>
    }
}

/// The dialog hides the verdict, so it repeats it.
fn outcome(verdict: &Verdict) -> Html {
    html! { <p class="outcome small"><strong class={tone_class(verdict.tone)}>{ &verdict.headline }</strong></p> }
}
