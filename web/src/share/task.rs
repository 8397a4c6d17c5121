//! Buttons that ask something of the browser, and then say how it went.

use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlTextAreaElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::host::use_host;

#[derive(PartialEq, Properties)]
pub struct TaskProps {
    pub label: AttrValue,
    pub class: AttrValue,
    pub start: Callback<(), Promise>,
    pub done: AttrValue,
    pub failed: AttrValue,
}

#[component]
pub fn TaskButton(TaskProps { label, class, start, done, failed }: &TaskProps) -> Html {
    let succeeded = use_state(|| None::<bool>);
    let (start, setter) = (start.clone(), succeeded.setter());
    let onclick = move |_| {
        let (task, setter) = (JsFuture::from(start.emit(())), setter.clone());
        spawn_local(async move { setter.set(Some(task.await.is_ok())) });
    };
    html! {
        <div class="row">
            <button type="button" {class} {onclick}>{ label }</button>
            <span class="muted" role="status">
                { succeeded.map(|ok| if ok { done } else { failed }.clone()) }
            </span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyProps {
    /// What the text is called, as in "Copy link".
    pub subject: AttrValue,
    pub text: AttrValue,
    #[prop_or(AttrValue::Static("button primary"))]
    pub class: AttrValue,
}

#[component]
pub fn CopyButton(CopyProps { subject, text, class }: &CopyProps) -> Html {
    let (host, copied) = (use_host(), text.clone());
    // The key takes "Copied." away when the text changes.
    html! {
        <TaskButton key={text.as_str()} label={format!("Copy {subject}")} {class}
            start={move |()| host.copy(&copied)}
            done="Copied." failed="The browser would not copy it. Select it and copy it yourself." />
    }
}

/// Text to take away, with a button that copies it.
pub fn copyable(subject: &'static str, text: String, rows: &'static str) -> Html {
    let text = AttrValue::from(text);
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
    html! {
        <div class="stack">
            <textarea class="field" aria-label={subject} readonly=true {rows} value={&text} {onfocus} />
            <CopyButton {subject} {text} />
        </div>
    }
}
