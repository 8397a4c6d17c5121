//! A change to the user's files: its diffs and its steps, on screen and as text.

use highwater_messages::{Diff, FixPatch};
use yew::prelude::*;

pub fn view(FixPatch { diffs, steps }: &FixPatch) -> Html {
    html! {
        <>
            for diff in diffs {
                <div class="check-diff">{ for hunks(diff) }</div>
            }
            if !steps.is_empty() {
                <ul class="check-steps check-plain" aria-label="Steps to take">
                    for step in steps { <li>{ step }</li> }
                </ul>
            }
        </>
    }
}

/// A diff has no lines of context, so each hunk says where in the file it goes.
fn hunks(Diff { file, text }: &Diff) -> impl Iterator<Item = Html> {
    let line = |line: &str| match line.chars().next() {
        Some('+') => html! { <ins>{ line }</ins> },
        Some('-') => html! { <del>{ line }</del> },
        _ => Html::default(),
    };
    text.split("\n@@ -").skip(1).map(move |hunk| {
        html! {
            <>
                <p class="muted small">{ format!("In {file}, {}", position(hunk)) }</p>
                <pre>{ for hunk.lines().skip(1).map(line) }</pre>
            </>
        }
    })
}

/// `hunk` starts with the first of the lines that it replaces and, unless that is 1, their number.
fn position(hunk: &str) -> String {
    let range = hunk.split(' ').next().unwrap_or_default();
    match range.split_once(',').unwrap_or((range, "1")) {
        ("0", _) => "at the top".into(),
        (line, "0") => format!("after line {line}"),
        (line, _) => format!("at line {line}"),
    }
}

/// The steps come first, where `patch` passes over them.
pub fn text(FixPatch { diffs, steps }: &FixPatch) -> String {
    let steps = steps.iter().map(|step| format!("{step}\n"));
    steps.chain(diffs.iter().map(|diff| diff.text.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_goes_after_the_line_that_its_hunk_names() {
        let positions = ["4 +4 @@", "4,2 +4 @@", "4,0 +5 @@", "0,0 +1 @@"].map(position);
        assert_eq!(positions, ["at line 4", "at line 4", "after line 4", "at the top"]);
    }
}
