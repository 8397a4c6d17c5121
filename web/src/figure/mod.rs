//! The wasm side of `<highwater-playground>`; `static/app/element.js` is the other.

mod attributes;

use highwater_audit::tree::Value;
use highwater_scenario::{Error, Instant, Scenario};
use js_sys::{Array, Function, Object};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::AppHandle;
use yew::prelude::*;

pub use self::attributes::{Attributes, Shown, names};
use crate::playground::{Command, Handle, Work, WorkUpdate};

#[wasm_bindgen]
extern "C" {
    /// `FigureOptions` in `static/wasm.d.ts`.
    pub type Options;

    #[wasm_bindgen(method, getter)]
    fn file(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn link(this: &Options) -> Option<String>;
    #[wasm_bindgen(method)]
    fn attribute(this: &Options, name: &str) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn readonly(this: &Options) -> bool;
    #[wasm_bindgen(method, getter)]
    fn playing(this: &Options) -> bool;
    #[wasm_bindgen(method, getter)]
    fn changed(this: &Options) -> Function;
}

/// A root that shows one scenario after another, or none.
#[wasm_bindgen]
pub struct Figure {
    app: AppHandle<Root>,
    props: Props,
}

#[derive(Clone, Default, PartialEq, Properties)]
struct Props {
    /// Rises with each scenario, so that each gets a playground of its own.
    opened: u32,
    handle: Handle,
    suspended: bool,
    shown: Option<Shown>,
    on_change: Callback<WorkUpdate>,
}

#[component]
fn Root(Props { opened, handle, suspended, shown, on_change }: &Props) -> Html {
    html! {
        if let Some(shown) = shown {
            { shown.draw(*opened, handle.clone(), *suspended, on_change.clone()) }
        }
    }
}

#[wasm_bindgen]
impl Figure {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element) -> Self {
        let props = Props::default();
        Self { app: yew::Renderer::with_root_and_props(root, props.clone()).render(), props }
    }

    pub fn open(&mut self, options: &Options) -> Result<(), JsError> {
        self.props.shown = Some(read(options)?);
        self.props.on_change = calling(options.changed());
        (self.props.opened, self.props.handle) = (self.props.opened + 1, Handle::default());
        self.app.update(self.props.clone());
        Ok(())
    }

    /// Calls `done` once the figure is on show and has obeyed the commands sent so far.
    #[wasm_bindgen(js_name = whenShown)]
    pub fn when_shown(&self, done: Function) {
        self.props.handle.when_shown(calling(done));
    }

    pub fn close(&mut self) {
        // The callback holds the element, which could otherwise never be freed.
        (self.props.shown, self.props.on_change) = (None, Callback::noop());
        self.app.update(self.props.clone());
    }

    pub fn suspend(&mut self, suspended: bool) {
        self.props.suspended = suspended;
        self.app.update(self.props.clone());
    }

    pub fn play(&self) {
        self.props.handle.send(Command::Play);
    }

    pub fn pause(&self) {
        self.props.handle.send(Command::Pause);
    }

    pub fn seek(&self, at: &str) -> Result<(), JsError> {
        self.props.handle.send(Command::Seek(at.parse()?));
        Ok(())
    }

    #[wasm_bindgen(js_name = isPlaying)]
    pub fn is_playing(&self) -> bool {
        self.props.handle.work().is_some_and(|work| work.playing)
    }

    /// In milliseconds.
    pub fn playhead(&self) -> f64 {
        self.props.handle.work().map_or(0.0, |work| work.at.0 as f64 / 1000.0)
    }

    pub fn scenario(&self) -> String {
        self.props.handle.work().map(|work| work.scenario.to_toml()).unwrap_or_default()
    }

    pub fn fragment(&self) -> String {
        self.props.handle.work().map(|work| work.link()).unwrap_or_default()
    }

    pub fn report(&self) -> Result<JsValue, JsError> {
        let run = self.props.handle.work().zip(self.props.handle.report());
        let (work, report) = run.ok_or_else(|| JsError::new("The figure is not running."))?;
        Ok(to_javascript(&report.tree(&work.scenario.plan()?)))
    }
}

fn calling<T>(function: Function) -> Callback<T> {
    Callback::from(move |_| drop(function.call0(&JsValue::NULL)))
}

fn read(options: &Options) -> Result<Shown, Error> {
    let work = match (options.file(), options.link()) {
        (Some(file), _) => Work::of(Scenario::parse(&file)?),
        (None, Some(link)) => Work::from_link(&link)?,
        (None, None) => Work { at: Instant::ZERO, ..Work::opening() },
    };
    let [panels, controls, compare, at, from, to] =
        ["panels", "controls", "compare", "at", "from", "to"].map(|name| options.attribute(name));
    let (readonly, autoplay) = (options.readonly(), options.playing());
    Attributes { panels, controls, compare, at, from, to, readonly, autoplay }.apply(work)
}

fn to_javascript(value: &Value) -> JsValue {
    match value {
        Value::Null => JsValue::NULL,
        Value::Number(number) => (*number as f64).into(),
        Value::Text(text) => text.into(),
        Value::List(items) => items.iter().map(to_javascript).collect::<Array>().into(),
        Value::Table(fields) => {
            let entries =
                fields.iter().map(|(name, it)| Array::of2(&name.into(), &to_javascript(it)));
            Object::from_entries(&entries.collect::<Array>()).map_or(JsValue::NULL, JsValue::from)
        }
    }
}
