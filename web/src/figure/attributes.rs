//! What a figure's attributes make of its scenario. The element and the Embed dialog's preview
//! both go through here, so they cannot differ.

use std::rc::Rc;

use highwater_scenario::{Error, Instant};
use yew::prelude::*;

use crate::playground::{Excerpt, Handle, Panel, Playground, Work, WorkUpdate};

/// As they were written. `static/app/element.js` reads those that are yes or no.
#[derive(Clone, Default, PartialEq)]
pub struct Attributes {
    pub panels: Option<String>,
    pub controls: Option<String>,
    pub compare: Option<String>,
    pub at: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    pub readonly: bool,
    pub autoplay: bool,
}

/// A figure that can be shown.
#[derive(Clone, PartialEq)]
pub struct Shown {
    pub work: Rc<Work>,
    pub panels: Rc<[Panel]>,
    /// `None` is the usual side bar.
    controls: Option<Rc<[String]>>,
    readonly: bool,
    excerpt: Excerpt,
}

impl Attributes {
    pub fn apply(&self, mut work: Work) -> Result<Shown, Error> {
        if let Some(settings) = &self.compare {
            // Some site generators write an attribute with no value so.
            let settings = if ["true", "compare"].contains(&&**settings) { "" } else { settings };
            work = work.compared(&names(settings)).map_err(blame("compare"))?;
        }
        let controls = names(self.controls.as_deref().unwrap_or_default());
        let controls: Option<Rc<[String]>> =
            (controls != ["all"]).then(|| controls.into_iter().map(String::from).collect());
        work.check_controls(controls.as_deref().unwrap_or_default()).map_err(blame("controls"))?;
        let panels = self.panels.as_deref().map_or(Ok(Panel::USUAL.into()), panels);
        let excerpt = self.excerpt(Instant::ZERO + work.scenario.duration)?;
        let at = time("at", self.at.as_deref())?.unwrap_or(work.at);
        Ok(Shown {
            work: Rc::new(Work { at, playing: self.autoplay, ..work }),
            panels: panels.map_err(blame("panels"))?,
            controls,
            readonly: self.readonly,
            excerpt,
        })
    }

    fn excerpt(&self, end: Instant) -> Result<Excerpt, Error> {
        let from = time("from", self.from.as_deref())?.unwrap_or_default();
        let to = time("to", self.to.as_deref())?;
        let earlier = "Give an earlier time, or make the scenario's `duration` longer.";
        let (name, cause, remedy) = match to {
            _ if from >= end => {
                ("from", format!("{from} is not before the run's end, {end}"), earlier)
            }
            Some(to) if to > end => ("to", format!("{to} is past the run's end, {end}"), earlier),
            Some(to) if to <= from => (
                "to",
                format!("{to} is not after `from`, {from}"),
                "Make `to` the later of the two.",
            ),
            _ => return Ok(Excerpt { from, to }),
        };
        Err(Error::new(cause, remedy).under(name))
    }
}

impl Shown {
    /// Another `key` starts it again.
    pub fn draw(
        &self,
        key: u32,
        handle: Handle,
        suspended: bool,
        on_change: Callback<WorkUpdate>,
    ) -> Html {
        let Self { work, panels, controls, readonly, excerpt } = self.clone();
        html! {
            <Playground {key} {work} {handle} panels={Some(panels)} {controls} {readonly} {excerpt}
                {suspended} {on_change} />
        }
    }
}

/// The words of an attribute, parted by commas or spaces.
pub fn names(list: &str) -> Vec<&str> {
    list.split([',', ' ', '\t', '\n']).filter(|name| !name.is_empty()).collect()
}

/// The mistake is in the attribute, whichever part of the scenario it shows in.
fn blame(attribute: &str) -> impl Fn(Error) -> Error {
    move |error| match error.path.is_empty() {
        true => error.under(attribute),
        false => {
            Error::new(format!("{}: {}", error.path, error.cause), error.remedy).under(attribute)
        }
    }
}

fn time(attribute: &str, text: Option<&str>) -> Result<Option<Instant>, Error> {
    text.map(str::parse).transpose().map_err(blame(attribute))
}

fn panels(list: &str) -> Result<Rc<[Panel]>, Error> {
    let unknown = |name| Error::unknown("panel", name, &Panel::ALL.map(Panel::name));
    match names(list).as_slice() {
        names if names.contains(&"all") => Ok(Panel::ALL.into()),
        names => {
            names.iter().map(|name| Panel::from_name(name).ok_or_else(|| unknown(name))).collect()
        }
    }
}
