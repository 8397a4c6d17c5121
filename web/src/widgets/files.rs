//! Files that the user picks, drops or saves.

use gloo::file::futures::{read_as_bytes, read_as_text};
use gloo::file::{File, FileList};
use highwater_scenario::limits::INPUT_BYTES;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// What a file input's `change` event brings. It empties the input, so that picking the same file
/// again is a change.
pub fn files_in(event: &Event) -> Vec<File> {
    let input: HtmlInputElement = event.target_unchecked_into();
    let files = input.files().map(|list| FileList::from(list).to_vec()).unwrap_or_default();
    input.set_value("");
    files
}

/// For a link that saves `text` as a file.
pub fn data_address(media_type: &str, text: &str) -> String {
    format!("data:{media_type};charset=utf-8,{}", js_sys::encode_uri_component(text))
}

const UNREADABLE: &str = "It could not be read.";

/// The error is a sentence for the user.
pub async fn read_file(file: &File) -> Result<Vec<u8>, String> {
    INPUT_BYTES.check(file.size()).map_err(|error| error.to_string())?;
    read_as_bytes(file).await.map_err(|_| UNREADABLE.into())
}

/// The browser decodes UTF-8, or UTF-16 with its byte order mark.
pub async fn read_text(file: &File) -> Result<String, String> {
    INPUT_BYTES.check(file.size()).map_err(|error| error.to_string())?;
    read_as_text(file).await.map_err(|_| UNREADABLE.into())
}
