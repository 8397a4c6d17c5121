//! What `static/app/page.js` does for the page, because it knows where the site's files are and
//! outlives a panic. An embedded figure has no host.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Worker;
use yew::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    /// The manual's address. The page that is a single file has no manual.
    #[wasm_bindgen(method, getter)]
    pub fn manual(this: &Host) -> Option<String>;

    /// Starts the worker. Messages posted while it loads wait for its `main`.
    #[wasm_bindgen(method, catch, js_name = spawnWorker)]
    pub fn spawn_worker(this: &Host) -> Result<Worker, JsValue>;

    #[wasm_bindgen(method)]
    fn read(this: &Host, path: &str) -> Promise;

    /// Saves the panels that show the run as an SVG file.
    #[wasm_bindgen(method, js_name = exportSvg)]
    pub fn export_svg(this: &Host, title: &str) -> Promise;

    /// Saves text as a file of this name and media type.
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, media_type: &str, text: &str);

    /// Puts text on the clipboard.
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str) -> Promise;

    /// Holds the scenario's TOML, to offer it if the wasm panics.
    #[wasm_bindgen(method)]
    pub fn keep(this: &Host, scenario: &str);
}

impl Host {
    /// The text of one of the site's files, such as `lessons/index.txt`, or why it could not be had.
    pub async fn site_file(&self, path: &str) -> Result<String, String> {
        let text = |value: JsValue| value.as_string().unwrap_or_default();
        JsFuture::from(self.read(path)).await.map(text).map_err(text)
    }
}

#[hook]
pub fn use_host() -> Host {
    use_context().expect("the site provides its host")
}

/// Has `listener` told of a panic, after which none of this module can be trusted to run.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    // A panic hook has to be `Send`, which a JavaScript function is not.
    thread_local!(static LISTENER: std::cell::OnceCell<Function> = const { std::cell::OnceCell::new() });
    LISTENER.with(|cell| drop(cell.set(listener)));
    yew::set_custom_panic_hook(Box::new(|panic| {
        let message = JsValue::from(panic.to_string());
        LISTENER.with(|cell| cell.get().map(|listener| listener.call1(&JsValue::NULL, &message)));
    }));
}
