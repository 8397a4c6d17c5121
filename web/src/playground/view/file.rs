//! The dialog that edits, opens and saves the scenario as a file.

use std::rc::Rc;

use web_sys::Element;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::buttons::{CommandButton, use_send};
use crate::playground::model::command::Command;
use crate::playground::model::document::Document;
use crate::playground::model::drafts::{DraftCommand, Drafts};
use crate::widgets::{data_address, files_in, read_text, value_of};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub document: Rc<Document>,
    pub drafts: Rc<Drafts>,
    /// The line that the last error was about.
    pub line: Option<u32>,
}

#[component]
pub fn FileEditor(Props { document, drafts, line }: &Props) -> Html {
    let send = use_send();
    let text = drafts.open.as_deref().unwrap_or(&document.text);
    let oninput =
        send.reform(|event: InputEvent| Command::Draft(DraftCommand::Type(value_of(&event))));
    let onchange = move |event: Event| {
        let (send, files) = (send.clone(), files_in(&event));
        spawn_local(async move {
            if let Some(file) = files.first() {
                send.emit(read_text(file).await.map_or_else(Command::Refuse, Command::OpenFile));
            }
        });
    };
    let written = use_memo(document.clone(), |document| document.as_written());
    let draft = |command| Command::Draft(command);
    html! {
        <div class="stack">
            for (place, aside) in drafts.set_aside.iter().enumerate().rev() {
                <div class="callout warn row">
                    <p class="grow">
                        { "You typed text here that was never run, and the scenario has changed since. " }
                        { first_change(aside, &document.text) }
                    </p>
                    <CommandButton command={draft(DraftCommand::BringBack(place))}>
                        { "Show that text" }
                    </CommandButton>
                    <CommandButton command={draft(DraftCommand::Forget(place))}>
                        { "Discard it" }
                    </CommandButton>
                </div>
            }
            if let Some(written) = &*written {
                <p class="callout warn">
                    if document.main.scenario.teaches() {
                        { "This text has your changes to the run, which its words were not written for. " }
                    } else {
                        { "This text has the run, without the words that go with it. " }
                    }
                    <a download="lesson.toml" href={address_of(written)}>{ "Save the whole file as it was written" }</a>
                </p>
            }
            <Editor text={text.to_owned()} line={line.filter(|_| drafts.open.is_some())} {oninput} />
            <div class="row">
                <CommandButton class="button primary" command={Command::RunDraft}>{ "Run" }</CommandButton>
                if drafts.open.is_some() {
                    <CommandButton class="button quiet" command={draft(DraftCommand::Discard)}>
                        { "Discard changes" }
                    </CommandButton>
                }
                <label class="button push picker">
                    { "Open a file" }
                    <input class="unseen" type="file" accept=".toml,.json" {onchange} />
                </label>
                <a class="button" download="scenario.toml" href={address_of(text)}>
                    { "Save as file" }
                </a>
            </div>
            for note in document.main.scenario.notes() {
                <p class="muted small">{ note.text }</p>
            }
        </div>
    }
}

fn address_of(file: &str) -> String {
    data_address("application/toml", file)
}

/// Helps to tell one set-aside text from another.
fn first_change(draft: &str, running: &str) -> Option<String> {
    let line = draft.lines().find(|line| !running.lines().any(|other| other == *line))?;
    Some(format!("It has “{}”.", line.trim_ascii().chars().take(60).collect::<String>()))
}

#[derive(PartialEq, Properties)]
struct EditorProps {
    text: AttrValue,
    line: Option<u32>,
    oninput: Callback<InputEvent>,
}

/// The text area is as tall as its text, so that it scrolls together with the line numbers.
#[component]
fn Editor(EditorProps { text, line, oninput }: &EditorProps) -> Html {
    let blamed = use_node_ref();
    use_effect_with((blamed.clone(), *line), |(blamed, _)| {
        blamed.cast::<Element>().inspect(|number| number.scroll_into_view());
    });
    let lines = text.split('\n').count() as u32;
    let line = line.filter(|line| *line <= lines);
    let numbers =
        |from: u32, to: u32| (from..to).map(|number| format!("{number}\n")).collect::<String>();
    html! {
        <div class="editor">
            <pre class="line-numbers" aria-hidden="true">
                { numbers(1, line.unwrap_or(lines + 1)) }
                if let Some(line) = line {
                    <mark ref={blamed}>{ line }</mark>{ "\n" }{ numbers(line + 1, lines + 1) }
                }
            </pre>
            <textarea aria-label="Scenario, as TOML or JSON" rows={(lines + 1).to_string()} wrap="off"
                spellcheck="false" autocapitalize="off" value={text} {oninput} />
        </div>
    }
}
