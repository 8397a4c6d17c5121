//! A timeout, with the name of its setting.

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client, Setting, Settings, Span};

use crate::format::span;

/// A setting that is a length of time, as in "`request.timeout.ms` (30 s)".
#[derive(Clone, Copy)]
pub(super) struct Timer {
    pub name: &'static str,
    pub length: Span,
}

impl Timer {
    pub fn of(settings: &Settings, setting: Setting) -> Self {
        Self::of_client(settings, setting, Client::Java)
    }

    pub fn of_client(settings: &Settings, setting: Setting, client: Client) -> Self {
        Self { name: setting.entry(client).name, length: settings.span(setting) }
    }

    /// How long a producer waits for a reply.
    pub fn for_reply(settings: &Settings, client: Client) -> Self {
        let is_own = Setting::SocketTimeoutMs
            .own_entry(client)
            .is_some_and(|it| it.scopes.contains(&Scope::Producer));
        let setting = if is_own { Setting::SocketTimeoutMs } else { Setting::RequestTimeoutMs };
        Self { name: setting.entry(client).name, length: settings.span(Setting::SocketTimeoutMs) }
    }
}

impl std::fmt::Display for Timer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let length =
            if self.length == Span::FOREVER { "no limit".into() } else { span(self.length) };
        write!(f, "`{}` ({length})", self.name)
    }
}
