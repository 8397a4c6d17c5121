//! The playground's root: it holds the state and the player, and lays out the panels.

use std::rc::Rc;

use gloo::utils::{body, document, window};
use web_sys::Element;
use yew::prelude::*;

use super::handle::{Handle, Remote};
use super::keys::use_keys;
use super::model::command::Command;
use super::model::differences::labels;
use super::model::options::{Excerpt, PlaygroundOptions};
use super::model::player::Player;
use super::model::state::State;
use super::model::work::Work;
use super::panels::{Panel, Panels};
use super::playback::use_playback;
use super::scene::Extras;
use super::view::{Layout, ReadOnly};
use super::worker::use_seeds_worker;
use crate::widgets::{Definitions, focus};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// It is read once. To open other work, give the playground another `key`.
    pub work: Rc<Work>,
    #[prop_or_default]
    pub handle: Handle,
    /// Makes it a figure with these panels, in place of a page that fills the window.
    #[prop_or_default]
    pub panels: Option<Rc<[Panel]>>,
    /// The settings and fields to offer, by name. `None` is the usual side bar, or those
    /// of a lesson or a challenge.
    #[prop_or_default]
    pub controls: Option<Rc<[String]>>,
    /// Nothing can change the scenario. It is read once, as `excerpt` is.
    #[prop_or_default]
    pub readonly: bool,
    #[prop_or_default]
    pub excerpt: Excerpt,
    /// Out of sight: no frames are drawn, and it plays on when it returns.
    #[prop_or_default]
    pub suspended: bool,
    /// While a producer has more to send, playing makes the run longer instead of ending.
    #[prop_or_default]
    pub endless: bool,
    #[prop_or_default]
    pub on_change: Callback<WorkUpdate>,
}

/// Sent after an edit, before the new scenario is simulated, and on play, pause and seek.
pub struct WorkUpdate {
    pub work: Work,
    pub is_edit: bool,
}

#[component]
pub fn Playground(props: &Props) -> Html {
    let panels = Panels::new(props.panels.as_deref());
    let root = use_node_ref();
    let state = use_reducer(|| {
        let (endless, is_figure) = (props.endless, panels.is_figure);
        let (is_readonly, excerpt) = (props.readonly, props.excerpt);
        let prefers_stillness = prefers_stillness();
        State::open(
            &props.work,
            PlaygroundOptions { endless, is_figure, prefers_stillness, is_readonly, excerpt },
        )
    });
    let taught = state.document.published.clone().filter(|published| published.teaches());
    // The narration says what happens, unless it was written for another run.
    let is_narrated = state.reading().is_some_and(|it| !it.is_own) && !panels.is_figure;
    let is_told_alone = is_narrated && state.document.baseline.is_none();
    let panels = if is_told_alone { panels.without(Panel::Verdict) } else { panels };
    let panels = if taught.is_none() { panels.without(Panel::Narration) } else { panels };
    let player = use_mut_ref(|| Player::new(&state));
    let send = use_callback((), {
        let (dispatcher, player) = (state.dispatcher(), player.clone());
        move |command: Command, ()| {
            let clock = player.borrow().clock();
            dispatcher.dispatch((command, clock));
        }
    });

    // Effects run in this order, so the owner hears of an edit whatever simulating it then does.
    let told = use_mut_ref(|| None);
    use_effect_with((state.edits, state.transport.playing, state.transport.cue), {
        let (state, player, on_change) = (state.clone(), player.clone(), props.on_change.clone());
        move |_| {
            if let Some(edits) = told.replace(Some(state.edits)) {
                let work = state.work(&player.borrow().clock());
                on_change.emit(WorkUpdate { work, is_edit: edits != state.edits });
            }
        }
    });
    let extras = Extras {
        explains: !panels.is_figure && !is_narrated,
        suggests: !panels.is_figure && taught.is_none(),
        events: panels.is_figure && panels.has(Panel::Events),
        charts: panels.is_figure && panels.has(Panel::Charts),
    };
    let (scene, motion) = use_playback(&state, &player, extras, props.suspended);
    use_effect_with((state.revision, props.handle.clone()), {
        let (state, send) = (state.clone(), send.clone());
        move |(_, handle)| {
            let reader = player.clone();
            let work = Callback::from(move |()| state.work(&reader.borrow().clock()));
            let report = Callback::from(move |()| player.borrow_mut().report());
            handle.connect(Some(Remote { send, work, report }));
        }
    });
    use_effect_with(props.handle.clone(), |handle| {
        let handle = handle.clone();
        move || handle.connect(None)
    });
    use_seeds_worker(state.seeds.as_deref(), &send);
    use_keys(&root, panels.is_figure, state.reading().is_some(), &send);
    let onfocusin = use_focus_keeper(&root);

    let own_controls = || match (state.reading(), &taught.as_ref()?.challenge) {
        (Some(reading), _) => Some(reading.taught.controls()),
        (None, rules) => Some(Rc::from(&rules.as_ref()?.settings[..])),
    };
    let controls = if panels.is_figure { props.controls.clone() } else { own_controls() };
    let compared = Some(state.document.clone()).filter(|_| panels.is_figure);
    let labels = use_memo(compared, |document| {
        document.as_ref().and_then(|it| Some(labels(it.baseline.as_ref()?, &it.main)))
    });
    let (scene, motion, labels) = (&scene, &motion, (*labels).as_ref());
    let layout = Layout { state: &state, scene, motion, panels, controls, labels, root: &root };
    html! {
        <ContextProvider<Callback<Command>> context={send}>
            <ContextProvider<ReadOnly> context={ReadOnly(state.options.is_readonly)}>
                <div ref={&root} class={layout.classes()} tabindex="-1" {onfocusin}>
                    { layout.draw() }
                    <Definitions root={&root} />
                </div>
            </ContextProvider<ReadOnly>>
        </ContextProvider<Callback<Command>>>
    }
}

/// The still picture is drawn outside a browser.
fn prefers_stillness() -> bool {
    let query = || window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
    cfg!(target_arch = "wasm32") && query().is_some_and(|query| query.matches())
}

/// A command can remove the button that sent it, and the focus should then stay in the playground.
/// The callback is for the root's `focusin`.
#[hook]
fn use_focus_keeper(root: &NodeRef) -> Callback<FocusEvent> {
    let focused = use_mut_ref(|| None::<Element>);
    let (last, root) = (focused.clone(), root.clone());
    use_effect(move || {
        let is_gone = last.borrow_mut().take_if(|element| !element.is_connected()).is_some();
        if is_gone && document().active_element() == Some(body().into()) {
            focus(root.cast());
        }
    });
    Callback::from(move |event: FocusEvent| *focused.borrow_mut() = event.target_dyn_into())
}
