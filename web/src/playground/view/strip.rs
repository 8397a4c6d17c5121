//! One row of cells, with the marks that stand on them.

use yew::prelude::*;

use super::buttons::use_send;
use crate::playground::model::command::Command;
use crate::playground::model::ui::Selection;
use crate::playground::scene::cells::{
    Cell, CellLook, Label, LabelKind, Line, Medium, ReplicaMove, Slot, Strip,
};
use crate::widgets::{Prose, Term, tone_class};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub strip: Strip,
    pub is_main: bool,
}

#[component]
pub fn StripView(Props { strip, is_main }: &Props) -> Html {
    let send = Some(use_send()).filter(|_| *is_main);
    let draw = |slot: &Slot| match &slot.cell {
        Some(found) => cell(found, send.as_ref()),
        None if slot.offset.is_none() => html! { <span class="gap">{ "…" }</span> },
        None => Html::default(),
    };
    let change = strip.change.map(|change| match change {
        ReplicaMove::Adding => ("adding", "+", "This replica is being added."),
        ReplicaMove::Removing => {
            ("removing", "−", "This replica goes once the new ones are in sync.")
        }
    });
    html! {
        <div class={classes!("strip", if strip.is_open { "open" } else { "closed" }, change.map(|it| it.0))}>
            if let Some((mark, sign, meaning)) = change {
                <span class="change" role="img" aria-label={meaning} data-definition={meaning} data-mark={mark}>
                    { sign }
                </span>
            }
            if strip.leads {
                <span class="star" data-definition="This broker leads the partition.">{ "★" }</span>
            }
            if !strip.caption.is_empty() {
                <p class="caption">
                    for (tone, words) in &strip.caption {
                        <span class={tone_class(*tone)}><Prose text={words.clone()} /></span>
                    }
                </p>
            }
            { slots(strip, draw) }
        </div>
    }
}

/// The strip's columns, each with its marks and with what `draw` puts in it.
pub fn slots(strip: &Strip, draw: impl Fn(&Slot) -> Html) -> Html {
    let line = |line| match line {
        Line::HighWatermark => "rule watermark",
        Line::LastStable => "rule stable",
        Line::LogStart => "rule start",
    };
    html! {
        for slot in &strip.slots {
            <div class="slot">
                if let Some(kind) = slot.line {
                    <i class={line(kind)} />
                }
                { draw(slot) }
                { slot.label.as_ref().map(label) }
            </div>
        }
    }
}

fn label(Label { kind, text, runs_left }: &Label) -> Html {
    let (class, mark, term) = match kind {
        LabelKind::HighWatermark => ("watermark", Some("high-watermark"), Some("high watermark")),
        LabelKind::Committed => ("committed", Some("committed"), Some("committed offset")),
        LabelKind::Next => ("committed", Some("next"), None),
        LabelKind::Lost => ("bad", Some("lost"), None),
        LabelKind::Remark => ("muted", None, None),
    };
    html! {
        <span class={classes!("mark", class, runs_left.then_some("runs-left"))} data-mark={mark}>
            if matches!(kind, LabelKind::Committed | LabelKind::Next) {
                <span class="diamond" aria-hidden="true">{ "◆" }</span>
            }
            if let Some(of) = term {
                <Term {of}>{ text }</Term>
            } else {
                { text }
            }
        </span>
    }
}

pub fn cell(cell: &Cell, send: Option<&Callback<Command>>) -> Html {
    const HUES: [&str; 6] = ["hue-0", "hue-1", "hue-2", "hue-3", "hue-4", "hue-5"];
    let look = match cell.look {
        CellLook::Stored(hue) => HUES[hue as usize % HUES.len()],
        CellLook::Keyless => "keyless",
        CellLook::Lost => "lost",
        CellLook::Void => "void",
        CellLook::Marker => "marker",
        CellLook::Deleted => "deleted",
        CellLook::Compacted => "compacted",
        CellLook::Unread => "unread",
        CellLook::Fetched => "fetched",
        CellLook::Done => "done",
        CellLook::Uncommitted => "uncommitted",
        CellLook::Unfinished => "unfinished",
        CellLook::Skipped => "skipped",
        CellLook::DeadLettered => "dead-lettered",
        CellLook::Repeated => "repeated",
    };
    let flags = [
        (cell.is_above, "above"),
        (cell.is_unflushed, "unflushed"),
        (cell.medium == Some(Medium::Disk), "on-disk"),
        (cell.medium == Some(Medium::PageCache), "cached"),
        (cell.is_overdue, "overdue"),
        (cell.has_moved, "moved"),
        (cell.starts_segment, "segment"),
        (cell.is_duplicate, "duplicated"),
        (cell.is_reordered, "reordered"),
        (cell.is_tombstone, "tombstone"),
        (cell.is_selected, "selected"),
        (cell.record.is_some() && send.is_some(), "clickable"),
    ];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1);
    let onclick = send.zip(cell.record).map(|(send, record)| {
        send.reform(move |_: MouseEvent| Command::Inspect(Selection::Record(record, None)))
    });
    html! {
        <span class={classes!("cell", look, Classes::from_iter(flags))}
            data-definition={cell.contents.clone()} {onclick}>
            { &cell.text }
            if let Some(note) = &cell.note {
                <span class="cell-note">{ note }</span>
            }
        </span>
    }
}
