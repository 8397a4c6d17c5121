//! Reads `highwater.toml`.

use std::collections::BTreeMap;

use highwater_import::Place;
use highwater_scenario::{Error, text};
use ignore::gitignore::GitignoreBuilder;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::toml_text::{Texts, TomlText};
use super::{Exception, Gate, guarantee};

/// A value may be a table, since `producer.acks = "all"` makes one.
type Facts = BTreeMap<Spanned<String>, Value>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    require: Option<Texts>,
    faults: Option<Spanned<u8>>,
    destructive: Option<u8>,
    #[serde(alias = "max-outage")]
    max_outage: Option<Spanned<String>>,
    paths: Option<Texts>,
    exclude: Option<Texts>,
    environments: Option<Texts>,
    accept: Option<Texts>,
    baseline: Option<String>,
    base: Option<String>,
    assume: Facts,
    applications: BTreeMap<String, Facts>,
    topics: BTreeMap<String, Facts>,
    r#override: Facts,
    exceptions: Vec<Spanned<WrittenException>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenException {
    environment: Option<String>,
    application: Option<Texts>,
    topic: Option<Texts>,
    guarantee: Texts,
    #[serde(default)]
    reason: String,
}

impl Gate {
    /// Messages call the file `file_name`.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let source = TomlText::new(bytes)?;
        let file: File = source.parse(
            "Correct this line. A key such as `require` must come before the first [table], each \
             [table] and key may appear only once, and a name with a slash needs quotes.",
        )?;
        let mut gate = Self { baseline_file: file.baseline, base: file.base, ..Self::default() };
        gate.file = file_name.into();
        if file.require.is_some() {
            gate.required = source.each(file.require.as_ref(), Self::guarantees)?.concat();
        }
        if let Some(faults) = file.faults {
            gate.faults = *faults.get_ref();
            if gate.faults > Self::MAX_FAULTS {
                let remedy = format!("Use 0 to {}.", Self::MAX_FAULTS);
                return Err(source.blame(&faults, Error::new("that is too many faults", remedy)));
            }
        }
        gate.destructive = file.destructive.unwrap_or(gate.destructive);
        if let Some(time) = &file.max_outage {
            gate.max_outage = Some(time.get_ref().parse().map_err(|it| source.blame(time, it))?);
        }
        gate.paths = source.each(file.paths.as_ref(), inner_path)?;
        gate.environments = source.each(file.environments.as_ref(), |it| Ok(it.to_owned()))?;
        let accepted = source.each(file.accept.as_ref(), |it| match it {
            Self::RELEASE_LIMITS => Ok(()),
            _ => Err(Error::unknown("kind of finding", it, &[Self::RELEASE_LIMITS])),
        })?;
        gate.accepts_release_limits = !accepted.is_empty();

        let mut exclude = GitignoreBuilder::new(".");
        let bad_pattern = |error: ignore::Error| {
            Error::new(text::one_line(&error.to_string()), "Write it as in a .gitignore file.")
        };
        source.each(file.exclude.as_ref(), |it| {
            exclude.add_line(None, it.trim_start_matches("./")).map(drop).map_err(bad_pattern)
        })?;
        gate.exclude = exclude.build().map_err(bad_pattern)?;

        let mut take = |full: &str, name: &Spanned<String>, value, is_tentative| {
            let line = source.line(name.span().start);
            gate.take(full, value, line, is_tentative).map_err(|error| error.on_line(line))
        };
        let owned = file.applications.iter().chain(&file.topics);
        let owned = owned.map(|(owner, facts)| (format!("{owner}/"), facts));
        for (owner, facts) in [(String::new(), &file.assume)].into_iter().chain(owned) {
            for (name, value) in facts {
                take(&format!("{owner}{}", name.get_ref()), name, value, true)?;
            }
        }
        for (name, value) in &file.r#override {
            take(name.get_ref(), name, value, false)?;
        }
        for written in &file.exceptions {
            gate.exceptions.extend(exceptions(&source, written)?);
        }
        Ok(gate)
    }

    fn take(
        &mut self,
        name: &str,
        value: &Value,
        line: u32,
        is_tentative: bool,
    ) -> Result<(), Error> {
        let text = |it: &Value| it.as_str().map_or_else(|| it.to_string(), String::from);
        let value = match value {
            Value::Table(parts) => {
                return parts.iter().try_for_each(|(key, it)| {
                    self.take(&format!("{name}.{key}"), it, line, is_tentative)
                });
            }
            // TOML reads 3.10 as 3.1.
            Value::Float(_) => {
                return Err(Error::new("a version is not a number", "Put it in quotes."));
            }
            Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
            _ => text(value),
        };
        self.assume(name, &value)?;
        self.choices.place(name, Place { file: self.file.clone(), line });
        if is_tentative {
            self.choices.make_tentative(name);
        }
        self.choices.check_names().map_err(|error| {
            let (cause, remedy) = error.message.split_once(". ").unwrap_or((&error.message, ""));
            Error::new(text::one_line(cause), remedy)
        })
    }
}

fn inner_path(path: &str) -> Result<String, Error> {
    if path.starts_with('/') || path.contains(['*', '\\']) || path.split('/').any(|it| it == "..") {
        let remedy = "Name a folder or a file beside or below this one, such as \"services/till\".";
        return Err(Error::new("a path cannot be a pattern, or lead out of this folder", remedy));
    }
    let parts: Vec<&str> = path.split('/').filter(|it| !["", "."].contains(it)).collect();
    Ok(if parts.is_empty() { ".".into() } else { parts.join("/") })
}

/// One for each guarantee, so that each can be found stale.
fn exceptions(
    source: &TomlText,
    written: &Spanned<WrittenException>,
) -> Result<Vec<Exception>, Error> {
    let WrittenException { environment, application, topic, guarantee: names, reason } =
        written.get_ref();
    let refuse = |cause, remedy| Err(source.blame(written, Error::new(cause, remedy)));
    if environment.is_none() && application.is_none() && topic.is_none() {
        return refuse(
            "this exception names nothing",
            "Give its `application`, its `topic` or both.",
        );
    }
    if reason.trim().is_empty() {
        return refuse(
            "this exception has no reason",
            "Say in `reason` why the failure is acceptable.",
        );
    }
    if names.get_ref().as_array().is_some_and(Vec::is_empty) {
        return Err(source.blame(
            names,
            Error::new("this exception has no guarantee", "Name one, such as no_loss."),
        ));
    }
    let list = |names: &Option<Texts>| source.each(names.as_ref(), |it| Ok(it.to_owned()));
    let (applications, topics) = (list(application)?, list(topic)?);
    if application.is_some() && applications.is_empty() || topic.is_some() && topics.is_empty() {
        return refuse(
            "this exception has an empty list of names",
            "Add a name, or remove the exception.",
        );
    }
    source.each(Some(names), |name| {
        Ok(Exception {
            line: source.line(written.span().start),
            environment: environment.clone(),
            applications: applications.clone(),
            topics: topics.clone(),
            guarantee: guarantee(name)?,
            reason: reason.split_whitespace().collect::<Vec<_>>().join(" "),
        })
    })
}
