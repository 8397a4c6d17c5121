//! Folders: taking one in, and holding what it says of Kafka.

mod disk;
mod intake;
mod list;
mod view;

use futures::future::abortable;
use highwater_messages::{File, Folder};
use yew::platform::spawn_local;
use yew::prelude::*;

pub use self::disk::DiskFolder;
pub use self::list::{Action, Folders};
pub use self::view::{FolderList, FolderPicker};
use super::state::{self, State};
use crate::host::use_host;

pub fn give(disk: DiskFolder) -> state::Action {
    state::Action::Folder(Action::Give(disk.into()))
}

/// Reads the folder that is next in line, for as long as it is.
#[hook]
pub fn use_intake(state: &UseReducerHandle<State>) {
    let (host, dispatcher) = (use_host(), state.dispatcher());
    use_effect_with(state.folders.incoming.first().cloned(), move |disk| {
        let act = Callback::from(move |action| dispatcher.dispatch(state::Action::Folder(action)));
        let reading = disk.clone().map(|disk| {
            let (task, handle) = abortable(async move {
                let folder = intake::read(&disk, &host, act.reform(Action::Progress)).await;
                act.emit(Action::Read(disk, folder));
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
