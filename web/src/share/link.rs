//! The Share dialog: a link to this moment, and a picture of it.

use std::rc::Rc;

use highwater_scenario::Scenario;
use yew::prelude::*;

use super::task::{TaskButton, copyable};
use crate::host::use_host;
use crate::playground::Work;

/// Chat programs and ticket systems start to cut links that are longer.
const SAFE_LENGTH: usize = 2_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub work: Rc<Work>,
    /// The run is on show at the link's moment, so a picture can be taken of it.
    #[prop_or(true)]
    pub is_shown: bool,
}

#[component]
pub fn LinkForm(Props { work, is_shown }: &Props) -> Html {
    let (host, title) = (use_host(), work.scenario.title.clone());
    let link = format!("{}#{}", page_address(), work.link());
    let about = format!(
        "The link opens this {} at {}. It holds the settings and the faults itself, so nothing is \
         uploaded. It leaves out your comments.",
        match (work.published.as_deref(), &work.baseline) {
            (Some(Scenario { lesson: Some(_), .. }), _) => "lesson",
            (Some(Scenario { challenge: Some(_), .. }), _) => "challenge",
            (_, Some(_)) => "comparison",
            _ => "scenario",
        },
        highwater_explain::time(work.at)
    );
    let warning = if link.len() > SAFE_LENGTH {
        Some(
            "This link is over 2,000 characters, and some programs will cut it short. \
             A scenario file is safer: see File.",
        )
    } else if link.starts_with("file:") {
        Some(
            "This link names a file on your disk. For someone else, put the address of their \
             copy of Highwater before the #.",
        )
    } else {
        None
    };
    html! {
        <div class="stack">
            <p class="muted">{ about }</p>
            { copyable("link", link, "3") }
            if let Some(warning) = warning {
                <p class="callout warn">{ warning }</p>
            }
            if let Some(address) = lesson_address(work) {
                <h3 class="eyebrow part">{ "From the start" }</h3>
                <p class="muted">{ "This shorter address opens the site's own lesson, without your changes." }</p>
                { copyable("address", address, "1") }
            }
            if *is_shown {
                <h3 class="eyebrow part">{ "Picture" }</h3>
                <p class="muted">{ "The verdict, the cluster and the logs as they are now, for a slide." }</p>
                <TaskButton label="Export SVG" class="button" start={move |()| host.export_svg(&title)}
                    done="Saved as highwater.svg." failed="The export failed. Reload and try again." />
            }
        </div>
    }
}

fn lesson_address(work: &Work) -> Option<String> {
    let fragment = gloo::utils::window().location().hash().ok()?;
    (work.is_reading() && fragment.starts_with("#/lessons/")).then(|| page_address() + &fragment)
}

/// The page's address without its query and fragment.
pub(super) fn page_address() -> String {
    let href = gloo::utils::window().location().href().unwrap_or_default();
    href.split(['?', '#']).next().unwrap_or_default().to_owned()
}
