//! What stands above the logs: the partition, its ISR and the offsets. And chips for the others.

use std::rc::Rc;

use yew::prelude::*;

use super::buttons::{CommandButton, MenuButton, tool, use_send};
use super::strip::slots;
use crate::glossary;
use crate::playground::model::command::Command;
use crate::playground::model::ui::{MenuOf, Selection};
use crate::playground::scene::cells::Slot;
use crate::playground::scene::chip::Chip;
use crate::playground::scene::partitions::{Chips, Heading, Ruler};
use crate::widgets::{Icon, Prose, Term, tone_class};

#[derive(PartialEq, Properties)]
pub struct HeadingProps {
    pub heading: Rc<Heading>,
    pub is_main: bool,
}

#[component]
pub fn PartitionHeading(HeadingProps { heading, is_main }: &HeadingProps) -> Html {
    let name = &heading.name;
    let term = if name.contains('/') { "partition" } else { "topic" };
    html! {
        <div class="heading">
            <h2 data-definition={glossary::definition(term)}>{ name }</h2>
            if let Some(isr) = &heading.isr {
                <span class={tone_class(heading.health)} data-mark="isr">
                    <Term of="ISR">{ "in sync" }</Term>{ ": " }{ isr }
                </span>
            }
            <span class="remarks">
                for (tone, remark) in &heading.remarks {
                    <span class={tone_class(*tone)}><Prose text={remark.clone()} /></span>
                }
            </span>
            if *is_main {
                <span class="tools">
                    { tool(Icon::BACK, format!("Older records of {name}"), heading.older.clone()) }
                    { tool(Icon::FORWARD, format!("Newer records of {name}"), heading.newer.clone()) }
                    <MenuButton of={MenuOf::Partition(heading.partition)}
                        label={format!("More for {name}")} />
                </span>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct RulersProps {
    pub rulers: Rc<Vec<Ruler>>,
    pub heading: Option<Rc<Heading>>,
    pub is_main: bool,
}

/// The open partition's ruler is where the keyboard walks along its records.
#[component]
pub fn Rulers(RulersProps { rulers, heading, is_main }: &RulersProps) -> Html {
    let send = use_send();
    let Some(heading) = heading else { return Html::default() };
    let ([before, after], selected) = (heading.neighbours, heading.selected);
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        let command = match event.key().as_str() {
            "ArrowLeft" => before.map(Command::Highlight),
            "ArrowRight" => after.map(Command::Highlight),
            "Enter" => selected.map(|record| Command::Inspect(Selection::Record(record, None))),
            _ => None,
        };
        if let Some(command) = command {
            event.prevent_default();
            send.emit(command);
        }
    });
    // The plain picture has room to say which lane is the open one, where the high watermark would be.
    let name = (rulers.len() > 1 && heading.isr.is_none()).then_some(&heading.name);
    let number = |slot: &Slot| {
        let text = slot.offset.map_or("…".into(), |offset| offset.to_string());
        html! { <span class="offset">{ text }</span> }
    };
    html! {
        for ruler in rulers.iter() {
            { match ruler {
                Ruler::Closed(it) => html! { <div class="strip closed">{ chip(it) }</div> },
                Ruler::Offsets(strip) => html! {
                    <div class="strip open" data-name={name.cloned()} role="group" aria-label={heading.summary.clone()}
                        aria-description={is_main.then_some("The arrow keys select a record.")}
                        tabindex="0" onkeydown={is_main.then_some(&onkeydown).cloned()}>
                        { slots(strip, number) }
                    </div>
                },
            } }
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct ChipsProps {
    pub chips: Rc<Chips>,
}

#[component]
pub fn ChipList(ChipsProps { chips }: &ChipsProps) -> Html {
    html! {
        <div class="chips" role="group" aria-label="Partitions">
            for of_topic in chips.own.chunk_by(|a, b| topic(a) == topic(b)) {
                <div class="of-topic">{ for of_topic.iter().map(chip) }</div>
            }
            if let Some((summary, next)) = &chips.more {
                <span class="muted small">{ summary }</span>
                <CommandButton command={next.clone()}>{ "Show others" }</CommandButton>
            }
        </div>
    }
}

fn topic(chip: &Chip) -> &str {
    chip.name.rsplit_once('/').map_or("", |(topic, _)| topic)
}

pub fn chip(chip: &Chip) -> Html {
    let topic = topic(chip);
    html! {
        <CommandButton class={format!("chip {}", tone_class(chip.health).unwrap_or_default())}
            command={chip.command.clone()} pressed={chip.is_open}>
            <b data-definition={chip.meaning.clone()}>
                <span class="topic">{ topic }</span>{ &chip.name[topic.len()..] }
            </b>
            { " " }
            <span class="standing" data-definition={chip.meaning.clone()}>{ &chip.state }</span>
        </CommandButton>
    }
}
