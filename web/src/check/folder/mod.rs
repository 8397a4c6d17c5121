//! Folders: taking one in, and holding what it says of Kafka.

mod intake;
mod shelf;
mod source;
mod view;

use futures::future::abortable;
use highwater_messages::{File, Folder};
use yew::platform::spawn_local;
use yew::prelude::*;

pub use self::shelf::{Action, Folders};
pub use self::source::Source;
pub use self::view::{FolderList, FolderPicker};
use super::state::{self, State};
use crate::host::use_host;

pub fn give(source: Source) -> state::Action {
    state::Action::Folder(Action::Give(source.into()))
}

/// Reads the folder that is next in line, for as long as it is.
#[hook]
pub fn use_intake(state: &UseReducerHandle<State>) {
    let (host, dispatcher) = (use_host(), state.dispatcher());
    use_effect_with(state.folders.incoming.first().cloned(), move |source| {
        let act = Callback::from(move |action| dispatcher.dispatch(state::Action::Folder(action)));
        let reading = source.clone().map(|source| {
            let (task, handle) = abortable(async move {
                let folder = intake::read(&source, &host, act.reform(Action::Progress)).await;
                act.emit(Action::Read(source, folder));
            });
            spawn_local(async { _ = task.await });
            handle
        });
        move || reading.iter().for_each(|it| it.abort())
    });
}

pub fn example() -> Folder {
    macro_rules! sample {
        ($name:literal) => {
            File {
                name: $name.into(),
                bytes: include_str!(concat!("../../../../static/examples/bakery/", $name)).into(),
            }
        };
    }
    let files = vec![
        sample!("deploy/kafka.yaml"),
        sample!("services/oven/application.yml"),
        sample!("services/till/application.yml"),
    ];
    let gate = Some(sample!("highwater.toml"));
    Folder { name: "bakery".into(), looked_at: files.len(), files, gate, ..Folder::default() }
}
