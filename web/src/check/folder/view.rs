//! The button that chooses a folder, and each folder as one item that unfolds.

use std::rc::Rc;

use highwater_explain::{number, plural};
use highwater_messages::Folder;
use yew::prelude::*;

use super::{Action, DiskFolder, give};
use crate::check::more::use_more;
use crate::check::provider::use_check;
use crate::check::state;
use crate::widgets::{Icon, files_in};

const UPLOAD: &str = "Your browser may ask whether to “upload” it. Nothing leaves this browser. \
    A large folder is quicker dropped.";

#[component]
pub fn FolderPicker() -> Html {
    let (_, act) = use_check();
    let onchange = act.reform(|event: Event| {
        let empty = || state::Action::Notice("That folder has no files.".into());
        DiskFolder::chosen(files_in(&event)).map_or_else(empty, give)
    });
    html! {
        <label class="button picker" data-definition={UPLOAD}>
            <input class="unseen" type="file" webkitdirectory=true aria-description={UPLOAD} {onchange} />
            { Icon::FOLDER.draw() }{ "Choose a folder" }
        </label>
    }
}

#[component]
pub fn FolderList() -> Html {
    let (state, act) = use_check();
    let (folders, act) = (&state.folders, act.reform(state::Action::Folder));
    html! {
        <>
            if !folders.held.is_empty() {
                <ul class="stack check-plain" aria-label="Folders">
                    for (index, folder) in folders.held.iter().enumerate() {
                        <li key={folder.name.as_str()} class="check-folder">
                            <Contents folder={folder.clone()} />
                            <button class="button quiet square small" aria-label={format!("Remove {}", folder.name)}
                                onclick={act.reform(move |_| Action::Remove(index))}>
                                { Icon::CLOSE.draw() }
                            </button>
                        </li>
                    }
                </ul>
            }
            if let Some(disk) = folders.incoming.first() {
                <div class="callout row">
                    <p class="grow" role="status">
                        { format!("Reading {}… ", disk.name) }
                        <span class="muted small" aria-live="off">{ &folders.progress }</span>
                    </p>
                    <button class="button small" onclick={act.reform(|_| Action::Cancel)}>{ "Stop reading" }</button>
                </div>
            }
            if let Some(folder) = folders.namesakes.first() {
                <div class="callout warn row" role="alert">
                    <p class="grow">{ format!("There is already a folder called {}, and the new one differs.", folder.name) }</p>
                    <button class="button small" onclick={act.reform(|_| Action::Replace)}>{ "Replace it" }</button>
                    <button class="button small" onclick={act.reform(|_| Action::KeepBoth)}>{ "Keep both" }</button>
                </div>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    folder: Rc<Folder>,
}

#[component]
fn Contents(Props { folder }: &Props) -> Html {
    let Folder { name, files, gate, baseline, unreadable, looked_at } = &**folder;
    let kept = gate.iter().chain(baseline).chain(files).map(|it| (&it.name, ""));
    let all = Vec::from_iter(unreadable.iter().map(|it| (it, " could not be read")).chain(kept));
    let (shown, more) = use_more(all.len(), 50, "file");
    html! {
        <details>
            <summary>
                <code class="strong">{ name }{ "/" }</code>
                { format!(" {}", plural(files.len() as u64, "file")) }
                { gate.as_ref().map(|it| format!(", and {}", it.name)) }
                if !unreadable.is_empty() {
                    <span class="warn">{ format!(". {} could not be read", number(unreadable.len() as u64)) }</span>
                }
            </summary>
            <div class="stack">
                <ul class="check-plain check-paths" aria-label={format!("Files of {name}")} tabindex="0">
                    for (path, trouble) in &all[..shown] {
                        <li><code>{ *path }</code><span class="warn small">{ *trouble }</span></li>
                    }
                </ul>
                { more }
                <p class="muted small">
                    { format!("Of the {} that Highwater looked at, these may bear on Kafka. ", plural(*looked_at as u64, "file")) }
                    { "It leaves out dependencies, build output, tests and what git ignores. If you change a file, give the folder again." }
                </p>
            </div>
        </details>
    }
}
