//! What the picture's marks mean.

use highwater_scenario::teaching::View;
use yew::prelude::*;

use super::strip::cell;
use crate::playground::model::ui::Display;
use crate::playground::scene::cells::{Cell, CellLook, Medium};
use crate::widgets::Prose;

#[derive(PartialEq, Properties)]
pub struct Props {
    #[prop_or(Display::of(&[View::Keys, View::Disk, View::Ages]))]
    pub display: Display,
}

#[component]
pub fn Legend(&Props { display }: &Props) -> Html {
    let of = |look| Cell::new("7".into(), look);
    let stored = || of(CellLook::Stored(0));
    let mut in_logs = vec![
        (stored(), "A record, with its number. Its colour gives its leader epoch or its key."),
        (
            Cell { is_above: true, ..stored() },
            "It is past the high watermark, so it cannot be read yet.",
        ),
        (Cell { is_unflushed: true, ..stored() }, "It is in the page cache, and not yet on disk."),
        (Cell { starts_segment: true, ..stored() }, "It begins a segment."),
        (
            Cell { is_duplicate: true, ..stored() },
            "It is stored more than once, or is a second result of the same input.",
        ),
        (Cell { is_reordered: true, ..stored() }, "It lies behind a record that was sent later."),
        (of(CellLook::Lost), "It was acknowledged, and is lost."),
        (of(CellLook::Void), "It was aborted, or cut away before it was acknowledged."),
        (Cell { is_tombstone: true, ..stored() }, "It is a tombstone, which deletes its key."),
        (of(CellLook::Compacted), "Compaction has removed it, and left a gap in the offsets."),
        (Cell::new("C".into(), CellLook::Marker), "A transaction commits (C) or aborts (A) here."),
    ];
    let mut for_consumers = vec![
        (of(CellLook::Done), "It is processed and committed."),
        (of(CellLook::Uncommitted), "It is processed but not committed. A crash would repeat it."),
        (of(CellLook::Unfinished), "It is committed but not finished. A crash would skip it."),
        (of(CellLook::Fetched), "The consumer has it in hand."),
        (of(CellLook::Unread), "It has not been read."),
        (of(CellLook::Skipped), "It was skipped."),
        (
            of(CellLook::DeadLettered),
            "The handler failed on it, and it was set aside as a dead letter.",
        ),
        (of(CellLook::Repeated), "It was processed more than once."),
    ];
    let dot = |kind: &'static str, radius: &'static str| {
        html! {
            <svg class={classes!("message", kind)} viewBox="-8 -8 16 16" aria-hidden="true">
                <rect class="dot" x="-4" y="-4" width="8" height="8" rx={radius} />
            </svg>
        }
    };
    let mut on_wires = vec![
        (dot("records", "4"), "Records travel, with their numbers if there is room."),
        (dot("ack", "4"), "An acknowledgement."),
        (dot("refusal", "4"), "A write is refused."),
        (dot("commit", "1"), "A consumer commits."),
        (dot("chatter", "4"), "Any other message, such as a fetch or a heartbeat."),
    ];
    if display.is_plain {
        in_logs = vec![(stored(), "A record, with its number.")];
        on_wires = vec![
            (dot("records", "4"), "Records travel, with their numbers if there is room."),
            (dot("ack", "4"), "The broker tells the producer that it has them."),
            (dot("chatter", "4"), "The consumer asks for more."),
        ];
    }
    if !display.has_commits() {
        for_consumers = vec![
            (of(CellLook::Done), "It is processed."),
            (of(CellLook::Fetched), "The consumer has it in hand."),
            (of(CellLook::Unread), "It has not been read."),
        ];
    }
    in_logs.extend(of_views(display));
    let cells = |entries: &[(Cell, &'static str)]| -> Vec<(Html, &'static str)> {
        entries.iter().map(|(it, words)| (cell(it, None), *words)).collect()
    };
    let bar = |kind: &'static str| {
        html! {
            <svg viewBox="0 0 34 16" aria-hidden="true">
                <rect class={classes!("outage", kind)} y="6" width="34" height="4" />
            </svg>
        }
    };
    let on_timeline = vec![
        (bar("writes"), "Above the line: a partition cannot take writes."),
        (bar("consumption"), "Below the line: a group cannot read a partition."),
    ];
    let parts = [
        ("In a broker's log", cells(&in_logs)),
        ("In a consumer's row", cells(&for_consumers)),
        ("On a wire", on_wires),
        ("On the timeline", on_timeline),
    ];
    html! {
        <div class="legend">
            for (title, entries) in parts {
                <div>
                    <h3 class="eyebrow">{ title }</h3>
                    <ul>
                        for (sample, words) in entries {
                            <li>{ sample }<span><Prose text={words} /></span></li>
                        }
                    </ul>
                </div>
            }
        </div>
    }
}

/// The marks of the views that are on.
fn of_views(display: Display) -> impl Iterator<Item = (Cell, &'static str)> {
    let noted =
        |note: &str| Cell { note: Some(note.into()), ..Cell::new("7".into(), CellLook::Stored(0)) };
    let Display { colours_keys, shows_disk, shows_ages, .. } = display;
    let entries = [
        (colours_keys, noted("key-0"), "It has this key. A grey record has none."),
        (shows_disk, Cell { medium: Some(Medium::Disk), ..noted("disk") }, "It is on disk."),
        (
            shows_disk,
            Cell { medium: Some(Medium::PageCache), ..noted("cache") },
            "It is only in the page cache. A loss of power would take this copy.",
        ),
        (shows_ages, noted("3.0 d"), "Its timestamp is this old."),
        (
            shows_ages,
            Cell { is_overdue: true, ..noted("7.5 d") },
            "It is older than retention.ms, and stays until its whole segment is deleted.",
        ),
        (shows_ages, Cell::new("gone".into(), CellLook::Deleted), "It lies before the log start."),
    ];
    entries.into_iter().filter(|entry| entry.0).map(|(_, cell, words)| (cell, words))
}
