//! What the picture's marks mean.

use yew::prelude::*;

use super::strip::cell;
use crate::playground::scene::cells::{Cell, Look};
use crate::widgets::Prose;

#[component]
pub fn Legend() -> Html {
    let of = |look| Cell::new("7".into(), look);
    let stored = || of(Look::Stored(0));
    let in_logs = [
        (stored(), "A record, with its number. Its colour gives its leader epoch or its key."),
        (
            Cell { is_above: true, ..stored() },
            "It is past the high watermark, so it cannot be read yet.",
        ),
        (Cell { is_unflushed: true, ..stored() }, "It is in the page cache, and not yet on disk."),
        (Cell { starts_segment: true, ..stored() }, "It begins a segment."),
        (Cell { is_duplicate: true, ..stored() }, "It is stored more than once."),
        (of(Look::Lost), "It was acknowledged, and is lost."),
        (of(Look::Void), "It was aborted, or cut away before it was acknowledged."),
        (Cell::new("C".into(), Look::Marker), "A transaction commits (C) or aborts (A) here."),
    ];
    let for_consumers = [
        (of(Look::Done), "It is processed and committed."),
        (of(Look::Uncommitted), "It is processed but not committed. A crash would repeat it."),
        (of(Look::Unfinished), "It is committed but not finished. A crash would skip it."),
        (of(Look::Fetched), "The consumer has it in hand."),
        (of(Look::Unread), "It has not been read."),
        (of(Look::Skipped), "It was skipped."),
        (of(Look::Repeated), "It was processed more than once."),
    ];
    let dot = |kind: &'static str, radius: &'static str| {
        html! {
            <svg class={classes!("message", kind)} viewBox="-8 -8 16 16" aria-hidden="true">
                <rect class="dot" x="-4" y="-4" width="8" height="8" rx={radius} />
            </svg>
        }
    };
    let on_wires = [
        (dot("records", "4"), "Records travel, with their numbers if there is room."),
        (dot("ack", "4"), "An acknowledgement."),
        (dot("refusal", "4"), "A write is refused."),
        (dot("commit", "1"), "A consumer commits."),
        (dot("chatter", "4"), "Any other message, such as a fetch or a heartbeat."),
    ];
    let cells = |entries: &[(Cell, &'static str)]| -> Vec<(Html, &'static str)> {
        entries.iter().map(|(it, words)| (cell(it, None), *words)).collect()
    };
    let parts = [
        ("In a broker's log", cells(&in_logs)),
        ("In a consumer's row", cells(&for_consumers)),
        ("On a wire", on_wires.into()),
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
