//! What the fragment of the page's address means. Routes live there so that any file server will do.

use yew::AttrValue;

/// A part of the site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Page {
    Playground,
    /// One lesson by its id, or the list of them.
    Lessons(Option<AttrValue>),
    Check,
    /// A failure that the check found. It is held in memory, so the address says nothing of it.
    CheckPlayer,
    Help,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Address<'a> {
    Page(Page),
    /// The playground as a first visit shows it.
    Afresh,
    /// A piece of recent work, by its id in this browser.
    Work(u64),
    /// A shared scenario, still encoded.
    Link(&'a str),
    Unknown,
}

impl Page {
    pub fn fragment(&self) -> String {
        match self {
            Self::Playground => "#/".into(),
            Self::Lessons(None) => "#/lessons".into(),
            Self::Lessons(Some(id)) => format!("#/lessons/{id}"),
            Self::Check => "#/check".into(),
            Self::CheckPlayer => "#/check/play".into(),
            Self::Help => "#/help".into(),
        }
    }
}

impl<'a> Address<'a> {
    pub const AFRESH: &'static str = "#/new";

    pub fn parse(fragment: &'a str) -> Self {
        let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        let route = match fragment.strip_prefix('/') {
            Some(route) => route.strip_suffix('/').unwrap_or(route),
            None if fragment.is_empty() => "",
            None => return Self::Link(fragment),
        };
        match (route, route.split_once('/')) {
            ("", _) => Self::Page(Page::Playground),
            ("new", _) => Self::Afresh,
            ("check", _) => Self::Page(Page::Check),
            ("check/play", _) => Self::Page(Page::CheckPlayer),
            ("help", _) => Self::Page(Page::Help),
            ("lessons", _) => Self::Page(Page::Lessons(None)),
            (_, Some(("lessons", id))) => Self::Page(Page::Lessons(Some(id.to_owned().into()))),
            (_, Some(("work", id))) => id.parse().map_or(Self::Unknown, Self::Work),
            _ => Self::Unknown,
        }
    }

    pub fn of_work(id: u64) -> String {
        format!("#/work/{id}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_found_at_its_own_fragment() {
        let lesson = Page::Lessons(Some("acks-0".into()));
        let plain = [Page::Playground, Page::Check, Page::CheckPlayer, Page::Help];
        for page in plain.into_iter().chain([Page::Lessons(None), lesson]) {
            assert_eq!(Address::parse(&page.fragment()), Address::Page(page.clone()));
        }
    }

    #[test]
    fn other_fragments() {
        assert_eq!(Address::parse(""), Address::Page(Page::Playground));
        assert_eq!(Address::parse("#/lessons/"), Address::Page(Page::Lessons(None)));
        assert_eq!(Address::parse(Address::AFRESH), Address::Afresh);
        assert_eq!(Address::parse(&Address::of_work(7)), Address::Work(7));
        assert_eq!(Address::parse("#v1.abc"), Address::Link("v1.abc"));
        assert_eq!(Address::parse("#/nowhere"), Address::Unknown);
    }
}
