//! What lies over the playground: the open menu or dialog, and the notice about the last edit.

use std::rc::Rc;

use highwater_explain::{Tone, event_label, target_label};
use highwater_scenario::Instant;
use yew::prelude::*;

use super::buttons::{tool, use_send};
use super::file::FileEditor;
use super::menu::{EventMenu, Menu};
use super::settings::{AllSettings, BrokerSettings};
use crate::playground::model::command::Command;
use crate::playground::model::document::Document;
use crate::playground::model::drafts::Drafts;
use crate::playground::model::ui::{Notice, Overlay};
use crate::playground::scene::Scene;
use crate::playground::scene::menus;
use crate::widgets::{Dialog, Icon, Prose, tone_class};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub overlay: Option<Overlay>,
    pub notice: Option<Notice>,
    pub document: Rc<Document>,
    pub drafts: Rc<Drafts>,
    /// The one that the side bar shows.
    pub topic: usize,
    /// These two are given only while something is open, which spares a render for each frame.
    pub scene: Option<Rc<Scene>>,
    pub now: Option<Instant>,
}

#[component]
pub fn Overlays(props: &Props) -> Html {
    let on_close = use_send().reform(|()| Command::Close);
    let (Some(overlay), Some(scene), Some(now)) = (&props.overlay, &props.scene, props.now) else {
        return html! { <div class="overlay">{ notices(props.notice.as_ref()) }</div> };
    };
    let (setup, verdict) = (props.document.main.clone(), scene.main.summary.verdict.clone());
    let (title, body) = match overlay.clone() {
        Overlay::Event(index, _) => {
            let scenario = setup.scenario;
            (event_label(&scenario.events[index]), html! { <EventMenu {index} {scenario} /> })
        }
        Overlay::Menu(of, _) => {
            let title = menus::title(&of, &scene.picture.plan);
            (title, html! { <Menu {of} scene={scene.clone()} topic={props.topic} /> })
        }
        Overlay::Settings(owner) => {
            ("All settings".into(), html! { <AllSettings {setup} {owner} {now} {verdict} /> })
        }
        Overlay::BrokerSettings(target) => {
            let title = format!("Reconfigure {}", target_label(&target));
            (title, html! { <BrokerSettings {setup} {target} {now} {verdict} /> })
        }
        Overlay::File => {
            let (document, drafts) = (props.document.clone(), props.drafts.clone());
            let line = props.notice.as_ref().and_then(|notice| notice.line);
            ("Scenario file".into(), html! { <FileEditor {document} {drafts} {line} /> })
        }
    };
    let anchor = match overlay {
        Overlay::Menu(_, anchor) | Overlay::Event(_, anchor) => Some(*anchor),
        _ => None,
    };
    // A menu that leads to a dialog closes first, which gives focus back to what opened it.
    let key = if anchor.is_some() { "menu" } else { "dialog" };
    html! {
        <div class="overlay">
            <Dialog {key} {title} {anchor} {on_close}>{ body }{ notices(props.notice.as_ref()) }</Dialog>
            { notices(None) }
        </div>
    }
}

/// The region is always there, so that a screen reader announces what comes into it.
fn notices(notice: Option<&Notice>) -> Html {
    html! {
        <div class="notices" role="status">
            if let Some(Notice { tone, text, .. }) = notice {
                <div class={classes!("notice", "callout", tone_class(*tone))}
                    role={(*tone == Tone::Bad).then_some("alert")}>
                    <div>
                        <p><Prose text={text.clone()} code=true /></p>
                        if *tone == Tone::Bad {
                            <p class="muted small">{ "The last good run is kept." }</p>
                        }
                    </div>
                    { tool(Icon::CLOSE, "Dismiss", Some(Command::Dismiss)) }
                </div>
            }
        </div>
    }
}
