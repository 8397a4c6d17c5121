//! Where settings come in: text boxes, chosen or dropped files, examples, and the Check button.

use std::collections::BTreeSet;
use std::rc::Rc;

use gloo::file::File;
use highwater_scenario::Scenario;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::drills::MaxOutage;
use super::folder::{self, DiskFolder, FolderList, FolderPicker};
use super::provider::use_check;
use super::spotlight::{Alert, INPUTS};
use super::state::{Action, paste_name};
use crate::widgets::{Icon, Segments, files_in, focus, read_file, value_of};

/// A name, and the text that it puts in the box.
const EXAMPLES: [(&str, &str); 3] = [
    ("A Spring service", include_str!("../../../static/examples/application.yml")),
    ("A Compose cluster", include_str!("../../../static/examples/compose.yml")),
    ("A Python consumer", include_str!("../../../static/examples/consumer.txt")),
];

const PLACEHOLDER: &str = "acks=all\nmin.insync.replicas=2\nreplication.factor=3";
const FOLDER: &str = "Drop your repository's folder anywhere on this page, and Highwater finds its \
    clusters, topics and applications. Or give single files, or paste.";
const FORMS: &str = "Broker or client properties, Spring Boot, Quarkus, Kafka Connect, Compose, Strimzi, \
    Terraform, --describe output, a client's log, a log shipper's settings, or code in Java, Go, Python or \
    JavaScript. Add go.mod, package.json, requirements.txt, pom.xml or a Gradle file for the library's \
    version.";

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The playground's.
    pub scenario: Option<Rc<Scenario>>,
}

#[component]
pub fn Inputs(Props { scenario }: &Props) -> Html {
    let (state, act) = use_check();
    let (last_box, boxes) = (use_node_ref(), use_mut_ref(|| state.pastes.len()));
    use_effect_with((state.pastes.len(), last_box.clone()), move |(count, last_box)| {
        if boxes.replace(*count) < *count {
            focus(last_box.cast());
        }
    });
    let chosen = act.clone();
    // Beside a folder, an empty box must not push Check off the screen.
    let has_folder = !state.folders.held.is_empty();
    let played = use_memo(scenario.clone(), |it| it.as_ref().map(|it| it.to_toml()));
    let played = (*played).clone().filter(|text| state.can_take_scenario(text));
    html! {
        <section class="card stack" aria-labelledby={INPUTS}>
            <h3 id={INPUTS} class="eyebrow" tabindex="-1">{ "Your settings" }</h3>
            <p>{ FOLDER }</p>
            <details class="muted small"><summary>{ "What can be read" }</summary>{ FORMS }</details>
            <FolderList />
            if let Some(text) = played {
                <div class="row">
                    <button class="button" onclick={act.reform(move |_| Action::Scenario(text.clone()))}>
                        { Icon::BOLT.draw() }{ "Check the playground's scenario" }
                    </button>
                </div>
            }
            for (index, text) in state.pastes.iter().enumerate() {
                <label key={index} class="check-paste">
                    <span class="muted small">{ paste_name(index) }</span>
                    // A spelling checker may send the text away, and form history would store it.
                    <textarea ref={if index + 1 == state.pastes.len() { last_box.clone() } else { NodeRef::default() }}
                        class="field" rows={if has_folder && text.is_empty() { "1" } else { "7" }} wrap="off" spellcheck="false" autocomplete="off" autocapitalize="off"
                        placeholder={(!has_folder).then_some(PLACEHOLDER)} value={text.clone()}
                        oninput={act.reform(move |event: InputEvent| Action::Type(index, value_of(&event)))} />
                </label>
            }
            if !state.files.is_empty() {
                <ul class="check-files" aria-label="Files">
                    for (index, file) in state.files.iter().enumerate() {
                        <li>
                            <code>{ &file.name }</code>
                            <button class="button quiet square small"
                                aria-label={format!("Remove {}", file.name)}
                                onclick={act.reform(move |_| Action::RemoveFile(index))}>
                                { Icon::CLOSE.draw() }
                            </button>
                        </li>
                    }
                </ul>
            }
            <div class="row">
                <FolderPicker />
                <label class="button picker">
                    <input class="unseen" type="file" multiple=true
                        onchange={move |event| load(files_in(&event), chosen.clone())} />
                    { "Choose files" }
                </label>
                <button class="button" onclick={act.reform(|_| Action::AddPaste)}>
                    { Icon::PLUS.draw() }{ "Paste another" }
                </button>
                if state.has_input() {
                    <button class="button quiet push" onclick={act.reform(|_| Action::Clear)}>
                        { "Clear" }
                    </button>
                }
            </div>
            <Start />
            // They replace what is in the boxes, so they are offered only while there is nothing to lose.
            if !state.has_input() && !state.folders.is_reading() {
                <div class="row">
                    <span class="muted small">{ "Or try" }</span>
                    <button class="button small" onclick={act.reform(|_| Action::ExampleFolder(folder::example()))}>
                        { "A repository" }
                    </button>
                    for (name, text) in EXAMPLES {
                        <button class="button small" onclick={act.reform(move |_| Action::Example(text))}>
                            { name }
                        </button>
                    }
                </div>
            }
        </section>
    }
}

/// Messages go below the button, so that they never move it from under the pointer.
#[component]
fn Start() -> Html {
    let (state, act) = use_check();
    let can_restore = !state.set_aside.is_empty()
        && state.account.as_ref().is_some_and(|account| !account.is_scenario);
    // A folder's gate may ask for a number that is not usually offered.
    let counts = Vec::from_iter(BTreeSet::from([1, 2, 3, state.faults()]));
    let set_aside = state.set_aside.iter().map(|(name, value)| format!("{name}={value}"));
    html! {
        <>
            <div class="row check-start">
                <button class="button primary" disabled={!state.has_input() || state.folders.is_reading()}
                    onclick={act.reform(|_| Action::Check)}>
                    { Icon::BOLT.draw() }{ "Check" }
                </button>
                <span class="muted">{ "with up to" }</span>
                <Segments label="Most faults at once" names={Vec::from_iter(counts.iter().map(u8::to_string))}
                    chosen={counts.iter().position(|it| *it == state.faults()).unwrap_or(0)}
                    on_pick={act.reform(move |place: usize| Action::Faults(counts[place]))} />
                <span class="muted">{ "faults" }</span>
                <div class="row">
                    <span class="muted" aria-hidden="true">{ "Most downtime" }</span>
                    <MaxOutage label="Most downtime" />
                </div>
            </div>
            if let Some(refusal) = state.refusal.as_ref().filter(|it| it.choice.is_none()) {
                <Alert text={refusal.message.clone()} />
            }
            if let Some(notice) = &state.notice {
                <Alert text={notice.clone()} tone="warn" />
            }
            if can_restore {
                <div class="callout row" role="status">
                    <p class="grow">
                        { "The settings have changed, so your earlier choices no longer apply: " }
                        <code>{ Vec::from_iter(set_aside).join(", ") }</code>{ "." }
                    </p>
                    <button class="button small" onclick={act.reform(|_| Action::RestoreChoices)}>
                        { "Use them again" }
                    </button>
                </div>
            }
        </>
    }
}

pub fn on_drop(act: Callback<Action>) -> impl Fn(DragEvent) {
    move |event| {
        let Some(items) = event.data_transfer().map(|data| data.items()) else { return };
        let mut files = Vec::new();
        // Dragged text is left to the box that it lands in.
        for item in
            (0..items.length()).filter_map(|at| items.get(at)).filter(|it| it.kind() == "file")
        {
            event.prevent_default();
            match item.webkit_get_as_entry().ok().flatten().filter(|it| it.is_directory()) {
                Some(entry) => act.emit(folder::give(DiskFolder::dropped(entry))),
                None => files.extend(item.get_as_file().ok().flatten().map(File::from)),
            }
        }
        if !files.is_empty() {
            load(files, act.clone());
        }
    }
}

fn load(files: Vec<File>, act: Callback<Action>) {
    spawn_local(async move {
        let mut loaded = Vec::new();
        for file in files {
            let name = file.name();
            match read_file(&file).await {
                Ok(bytes) => loaded.push(highwater_messages::File { name, bytes }),
                Err(cause) => {
                    return act.emit(Action::Notice(format!("{name}: {cause} No file was added.")));
                }
            }
        }
        act.emit(Action::AddFiles(loaded));
    });
}
