//! From what was written to what Kafka runs with: defaults, inheritance, Kafka's own
//! adjustments, and the combinations that it refuses.

pub(crate) mod client;
pub(crate) mod server;

use crate::catalogue::{self, Entry, Lookup, Platform, Scope};
use crate::error::ErrorPath;
use crate::{Client, Error, Overrides, Release, Setting, Settings, limits};

/// Why a setting has its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Default,
    Explicit,
    /// From this setting of the brokers.
    Inherited(Setting),
    /// Other settings decided it, as the sentence says.
    Adjusted(&'static str),
}

/// Settings as written, read and checked one by one. A later one wins.
pub(crate) type Given = Vec<(Setting, i64)>;

/// Leaves out what the model or the release ignores.
pub(crate) fn read(config: &Overrides, scope: Scope, platform: Platform) -> Result<Given, Error> {
    limits::KEYS.check_len(config.0.len())?;
    let mut given = Given::new();
    for (name, text) in config.iter() {
        limits::TEXT_BYTES.check_len(name.len())?;
        match catalogue::look_up(name, scope, platform.client) {
            Lookup::Modelled(entry) if entry.exists_on(platform) && text != catalogue::NOT_KEPT => {
                let value = entry.parse(text, platform.release).under(name)?;
                given.extend(value.map(|value| (entry.setting, value)));
            }
            // Only Kafka's own programs pass over a name that they do not know.
            Lookup::Modelled(entry)
                if platform.client != Client::Java && !entry.exists_on(platform) =>
            {
                let (title, version) = (platform.client.title(), platform.release);
                let cause =
                    format!("{title} {version} refuses it, since it arrived in {}", entry.since);
                return Err(Error::new(cause, "Remove it, or use a later version.").under(name));
            }
            Lookup::Unknown => {
                return Err(catalogue::unknown(name, scope, platform.client).under(name));
            }
            _ => {}
        }
    }
    Ok(given)
}

/// One owner's settings, each in the unit that it is written in.
#[derive(Clone)]
pub(crate) struct Resolved {
    platform: Platform,
    values: [Option<i64>; Setting::COUNT],
    origins: [Origin; Setting::COUNT],
}

impl Resolved {
    fn new(scope: Scope, platform: Platform, given: &[(Setting, i64)]) -> Self {
        let mut resolved = Self {
            platform,
            values: [None; Setting::COUNT],
            origins: [Origin::Default; Setting::COUNT],
        };
        for setting in catalogue::table(scope).map(|entry| entry.setting) {
            let entry = setting.entry(platform.client);
            let is_own = setting.own_entry(platform.client).is_some();
            resolved.values[setting as usize] =
                if is_own { entry.default_in(platform.release) } else { entry.default };
        }
        for (setting, value) in given {
            resolved.put(*setting, *value, Origin::Explicit);
        }
        resolved
    }

    pub fn value(&self, setting: Setting) -> Option<i64> {
        self.values[setting as usize]
    }

    pub fn origin(&self, setting: Setting) -> Origin {
        self.origins[setting as usize]
    }

    /// Unset counts as 0.
    pub fn get(&self, setting: Setting) -> i64 {
        self.value(setting).unwrap_or(0)
    }

    pub fn is_explicit(&self, setting: Setting) -> bool {
        self.origin(setting) == Origin::Explicit
    }

    pub fn version(&self) -> Release {
        self.platform.release
    }

    /// Whether this version lets it be set.
    pub fn has(&self, setting: Setting) -> bool {
        setting.exists_on(self.platform)
    }

    pub fn name(&self, setting: Setting) -> &'static str {
        self.entry(setting).name
    }

    fn entry(&self, setting: Setting) -> &'static Entry {
        setting.entry(self.platform.client)
    }

    fn put(&mut self, setting: Setting, value: i64, origin: Origin) {
        self.values[setting as usize] = Some(value);
        self.origins[setting as usize] = origin;
    }

    /// Changes a value that was left to its default.
    pub fn adjust(&mut self, setting: Setting, value: i64, why: &'static str) {
        if !self.is_explicit(setting) && self.value(setting) != Some(value) {
            self.put(setting, value, Origin::Adjusted(why));
        }
    }

    /// Fills a setting that this client or release lacks from the one that does its job.
    pub fn mirror(&mut self, setting: Setting, source: Setting) {
        self.put(setting, self.get(source), Origin::Default);
    }

    /// Changes a value whatever was written.
    pub fn overrule(&mut self, setting: Setting, value: i64, why: &'static str) {
        self.put(setting, value, Origin::Adjusted(why));
    }

    /// Says how a client behaves where it has no setting.
    pub fn fix(&mut self, values: &[(Setting, i64)]) {
        values.iter().for_each(|&(setting, value)| self.put(setting, value, Origin::Default));
    }

    /// Says that a client has no such limit.
    pub fn lift(&mut self, setting: Setting) {
        self.values[setting as usize] = None;
    }

    /// Fails unless `low` is at most `high`.
    pub fn require_at_most(&self, low: Setting, high: Setting) -> Result<(), Error> {
        self.require_order(low, self.get(low) <= self.get(high), "at most", high)
    }

    pub fn require_below(&self, low: Setting, high: Setting) -> Result<(), Error> {
        self.require_order(low, self.get(low) < self.get(high), "below", high)
    }

    fn require_order(
        &self,
        low: Setting,
        holds: bool,
        relation: &str,
        high: Setting,
    ) -> Result<(), Error> {
        if holds {
            return Ok(());
        }
        let (low_name, high_name) = (self.entry(low).name, self.entry(high).name);
        let (low_value, high_value) = (self.get(low), self.get(high));
        let cause =
            format!("{low_name} ({low_value}) must be {relation} {high_name} ({high_value})");
        let error = Error::new(cause, format!("Lower {low_name}, or raise {high_name}."));
        Err(error.under(if self.is_explicit(low) { low_name } else { high_name }))
    }

    /// In the simulation's terms: times in milliseconds, and -1 for "no limit".
    pub fn settings(&self) -> Settings {
        let mut values = Box::new([-1; Setting::COUNT]);
        for (setting, slot) in Setting::all().zip(values.iter_mut()) {
            let Some(value) = self.value(setting) else { continue };
            let entry = self.entry(setting);
            if Some(value) != entry.unlimited {
                *slot = value.saturating_mul(entry.scale()) - i64::from(entry.counts_first_attempt);
            }
        }
        Settings { values }
    }
}
