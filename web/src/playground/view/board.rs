//! The picture's cards and logs. CSS places them, and `traffic` draws wires to where they land.

use std::rc::Rc;

use highwater_scenario::{BrokerId, Node};
use yew::prelude::*;

use super::band::BandView;
use super::buttons::use_send;
use super::card::NodeCard;
use super::heading::{ChipList, PartitionHeading, Rulers};
use super::quorum::QuorumBox;
use super::strip::StripView;
use crate::playground::model::command::Command;
use crate::playground::scene::board::{Board, Row, Title};
use crate::playground::scene::cards::Card;
use crate::widgets::{Term, use_size};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mode {
    /// The run that takes clicks.
    pub is_main: bool,
    /// The panels `cluster` and `logs`.
    pub cards: bool,
    pub logs: bool,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub board: Rc<Board>,
    pub mode: Mode,
    pub invited: Option<BrokerId>,
}

#[component]
pub fn BoardView(Props { board, mode, invited }: &Props) -> Html {
    let (mode, track) = (*mode, use_node_ref());
    let width = use_size(&track).map(|size| size.0).filter(|width| mode.is_main && *width > 0);
    let send = use_send();
    use_effect_with(width, move |width| {
        width.iter().for_each(|it| send.emit(Command::Resize(*it)))
    });

    let cards = |cards: &[Rc<Card>], is_tile: bool| {
        html! {
            for card in cards {
                <NodeCard key={card.index} card={card.clone()} has_buttons={mode.is_main} {is_tile} />
            }
        }
    };
    let class = classes!(
        "board",
        board.is_plain.then_some("plain"),
        (!mode.cards).then_some("no-cards"),
        (!mode.logs).then_some("no-logs")
    );
    html! {
        <div {class}>
            if mode.cards {
                <div class="sources">
                    if let Some(quorum) = &board.quorum {
                        <QuorumBox quorum={quorum.clone()} has_buttons={mode.is_main} />
                    }
                    { cards(&board.sources, false) }
                </div>
            }
            <div class="rows" data-panel={mode.logs.then_some("logs")}>
                if mode.logs {
                    if let Some(heading) = &board.heading {
                        <PartitionHeading heading={heading.clone()} is_main={mode.is_main} />
                    } else {
                        <p class="muted">{ "No topic exists yet." }</p>
                    }
                    <div class="line ruler">
                        <div class="line-title"><Term of="offset">{ "offset" }</Term></div>
                        <div ref={track} class="track">
                            <Rulers rulers={board.rulers.clone()} heading={board.heading.clone()}
                                is_main={mode.is_main} />
                        </div>
                    </div>
                }
                for row in board.rows.iter().filter(|row| mode.logs || matches!(row.title, Title::Node(_))) {
                    <RowView key={key(&row.title)} row={row.clone()} {mode} invited={*invited} />
                }
            </div>
            if mode.logs && !board.bands.is_empty() {
                <div class="bands">
                    for band in &board.bands {
                        <BandView band={band.clone()} />
                    }
                </div>
            }
            if mode.cards && !board.tiles.is_empty() {
                <div class="tiles">{ cards(&board.tiles, true) }</div>
            }
            if mode.logs && mode.is_main && !board.chips.own.is_empty() {
                <ChipList chips={board.chips.clone()} />
            }
        </div>
    }
}

fn key(title: &Title) -> String {
    match title {
        Title::Node(card) => card.index.to_string(),
        Title::Lost(_) | Title::CutAway => "gone".into(),
        Title::NeverStored(_) => "never stored".into(),
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    row: Rc<Row>,
    mode: Mode,
    invited: Option<BrokerId>,
}

#[component]
fn RowView(RowProps { row, mode, invited }: &RowProps) -> Html {
    let loss = |count: &usize, how: &str| {
        html! { <p class="line-title bad" data-mark="lost"><b>{ count }{ " lost" }</b>{ how }</p> }
    };
    let (kind, title) = match &row.title {
        Title::Node(card) => {
            let is_invited = invited.map(Node::Broker) == Some(card.node);
            let kind = if matches!(card.node, Node::Broker(_)) { "log" } else { "reading" };
            let has_buttons = mode.is_main && mode.cards;
            (kind, html! { <NodeCard card={card.clone()} {has_buttons} {is_invited} /> })
        }
        Title::Lost(count) => ("losses", loss(count, ", not on the leader")),
        Title::NeverStored(count) => ("losses", loss(count, ", never stored")),
        Title::CutAway => {
            ("losses", html! { <p class="line-title">{ "cut away, never acked" }</p> })
        }
    };
    let is_down = matches!(&row.title, Title::Node(card) if card.is_down());
    html! {
        <div class={classes!("line", kind, is_down.then_some("down"))}>
            { title }
            if mode.logs {
                <div class="track">
                    for strip in &row.strips {
                        <StripView strip={strip.clone()} is_main={mode.is_main} />
                    }
                </div>
            }
        </div>
    }
}
