//! Proposes edits that may give a node, a topic or a client a setting, the best first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use highwater_scenario::Setting;
use highwater_scenario::catalogue::{self, Scope};

use super::blocks::{self, is_kubernetes};
use super::goals::{Holder, REPLICAS};
use super::line::{Notation, Pair};
use super::text::{Edit, Site, Splice, Text};
use super::{SettingChange, SettingOwner, code, libraries, yaml};
use crate::facts::{Audience, Entry, Located, Precedence, Section};
use crate::merge::Given;
use crate::syntax::{Library, Syntax};
use crate::{Estate, Place, names};

/// How many lines of a holder's are tried as the place for a new one.
const MAX_SITES: usize = 4;

/// Each proposal is one or more edits to make together. `peers` are all that need the setting.
pub fn proposals(
    estate: &Estate,
    texts: &[Text],
    goal: &SettingChange,
    holder: &Holder,
    peers: &[Holder],
) -> Vec<Vec<Edit>> {
    let editor = Editor { texts, goal, own: estate.own_entry(goal) };
    let written = holder.given.filter(|it| it.precedence != Precedence::Preset);
    // Code may parse a variable's text, so that a value which Kafka takes would stop it.
    let is_variables = |it: &Given| it.variable.as_ref().is_some_and(|it| it.is_given);
    if written.is_some_and(|it| it.precedence.is_printed() || it.is_chosen || is_variables(it)) {
        return Vec::new();
    }
    let library = holder.sections.iter().find_map(|it| match it.syntax {
        Syntax::Library(library) => Some(library).filter(|it| it.has_own_calls()),
        _ => None,
    });
    if let Some((library, entry)) = library.zip(editor.own) {
        let edits = code::proposals(texts, library, entry, &goal.value, holder);
        return edits.into_iter().map(|edit| vec![edit]).collect();
    }
    let mut all = Vec::new();
    if let Some(given) = written {
        all.extend(editor.replace(&given.into()).into_iter().map(|edit| vec![edit]));
        all.push(editor.replace_everywhere(holder));
        all.push(Vec::from_iter(editor.mend(&given.into())));
    }
    // A value that others share can be overridden. A second line for any other would be a repeat.
    if written.is_none_or(|it| it.precedence == Precedence::Shared) {
        let is_lone = |id: crate::flow::ClientId| {
            let application = estate.application(id);
            application.producers.is_empty() || application.consumers.is_empty()
        };
        let has_no_twin = !matches!(goal.party, SettingOwner::Client(id) if !is_lone(id));
        let structural = blocks::additions(texts, goal, holder).into_iter();
        let beside = editor.beside_siblings(holder, peers, has_no_twin);
        // A framework's own key for a client beats a neighbour that all its clients share.
        let has_own_lines =
            |it: &&Section| it.member.is_some() && is_editable(it) && !it.entries.is_empty();
        let is_client = matches!(goal.party, SettingOwner::Client(_));
        let edits: Vec<Edit> = match is_client && !holder.sections.iter().any(has_own_lines) {
            true => structural.chain(beside).collect(),
            false => beside.into_iter().chain(structural).collect(),
        };
        all.extend(edits.into_iter().map(|edit| vec![edit]));
    }
    if let Some(call) = store_call(goal, holder) {
        let Some(site) = Site::of(texts, &call.at) else { return Vec::new() };
        let edit = (site.input, Splice::insert(site.index + 1, vec![call.value.clone()]));
        all.iter_mut().filter(|it| !it.is_empty()).for_each(|it| it.push(edit.clone()));
    }
    let mut seen = BTreeSet::new();
    all.retain(|edits| !edits.is_empty() && seen.insert(edits.clone()));
    all
}

/// The call without which the goal would stop all commits, if it is sure where that goes.
pub fn store_call<'a>(goal: &SettingChange, holder: &Holder<'a>) -> Option<&'a Located<String>> {
    let stops_storing = goal.key == Setting::EnableAutoOffsetStore.name() && goal.value == "false";
    holder
        .sections
        .iter()
        .find_map(|it| it.behaviour.missing_store.as_ref())
        .filter(|_| stops_storing)
}

/// A setting as a file has it.
struct Written<'a> {
    at: &'a Place,
    spelt: &'a str,
    syntax: Syntax,
    precedence: Precedence,
}

impl<'a> From<&'a Given> for Written<'a> {
    fn from(given: &'a Given) -> Self {
        Self {
            at: &given.at,
            spelt: &given.spelt,
            syntax: given.syntax,
            precedence: given.precedence,
        }
    }
}

impl<'a> Written<'a> {
    fn of(entry: &'a Entry, section: &Section) -> Self {
        Self {
            at: &entry.at,
            spelt: &entry.spelt,
            syntax: section.syntax,
            precedence: section.precedence,
        }
    }

    /// A text of code has one syntax for all its lines, so the line itself has the first word.
    fn notation(&self, site: Site, pair: Pair) -> Notation {
        let is_code = self.precedence == Precedence::Guessed;
        let is_python = self.at.file.ends_with(".py") || site.file_has("confluent_kafka");
        match (self.syntax, pair.key_quote()) {
            (Syntax::Library(Library::DotNetJson | Library::Shipper(_)), _) if is_code => {
                Notation::Typed
            }
            (_, Some(quote)) if is_code && is_python => Notation::PythonKeys(quote),
            (_, Some(quote)) if is_code || quote == '"' => Notation::Quoted(quote),
            (Syntax::Library(_), _) => Notation::Typed,
            (
                Syntax::Environment { .. }
                | Syntax::SpringEnvironment { .. }
                | Syntax::ConfluentOperator,
                _,
            ) => Notation::Strings,
            (Syntax::Dictionary { quote, .. }, _) if !is_code => Notation::Quoted(quote),
            _ if !is_code => Notation::Plain,
            _ if self.spelt.ends_with("_CONFIG") => Notation::Quoted('"'),
            (Syntax::Yaml { .. }, _) => Notation::Plain,
            _ if self.spelt.contains('.') => Notation::Plain,
            (Syntax::Keywords, _) => Notation::Python,
            _ if site.file_has("(") || site.file_has("{") => Notation::Unsure,
            _ => Notation::Plain,
        }
    }
}

struct Editor<'a> {
    texts: &'a [Text],
    goal: &'a SettingChange,
    /// A client's setting, as its library has it.
    own: Option<&'static catalogue::Entry>,
}

impl<'a> Editor<'a> {
    /// The pair that holds the value, which in Kubernetes is not the one that holds the name.
    fn pair(&self, written: &Written) -> Option<(Site<'a>, Pair<'a>)> {
        let site = Site::of(self.texts, written.at)?;
        if is_kubernetes(written.syntax) {
            let mut item = (site.index..yaml::end(site)).map(|index| site.at(index));
            return item.find_map(|it| Some((it, Pair::find(it.line(), "value")?)));
        }
        blocks::find(site, written.spelt, written.syntax)
    }

    fn value(&self, written: &Written, notation: Notation) -> Option<String> {
        let value = &self.goal.value;
        match (written.syntax, notation) {
            (Syntax::Library(library), Notation::Typed) => {
                Some(libraries::field(library, self.own?, value)?.value)
            }
            _ => Some(value.clone()),
        }
    }

    /// A variable is kept if its definition or its default can be changed instead.
    fn replace(&self, written: &Written) -> Vec<Edit> {
        let Some((site, pair)) = self.pair(written) else { return Vec::new() };
        let notation = written.notation(site, pair);
        let Some(value) = self.value(written, notation) else { return Vec::new() };
        let here = |line| (site.input, Splice::replace(site.index, line));
        let (name, default) = pair.variable(&value).unzip();
        let mut edits = name.map(|name| self.redefine(name, pair.key)).unwrap_or_default();
        edits
            .extend(default.flatten().into_iter().chain(pair.replaced(&value, notation)).map(here));
        edits
    }

    fn mend(&self, written: &Written) -> Option<Edit> {
        let (site, pair) = self.pair(written)?;
        let is_properties =
            matches!(written.syntax, Syntax::Properties { .. } | Syntax::SpringProperties);
        let splice =
            Splice { old: (site.index, site.index + 1), new: pair.mended(&self.goal.value) };
        (is_properties
            && written.precedence != Precedence::Guessed
            && pair.before.trim().is_empty())
        .then_some((site.input, splice))
    }

    /// Nothing if the variable fills in anything but `key`, which import might not see change.
    fn redefine(&self, name: &str, key: &str) -> Vec<Edit> {
        let lines = self.texts.iter().enumerate().flat_map(|(input, text)| {
            text.lines.iter().enumerate().map(move |(index, line)| (input, index, line))
        });
        let uses = [format!("${{{name}"), format!("${name}")];
        let is_other_use =
            |line: &String| uses.iter().any(|it| line.contains(it)) && !line.contains(key);
        if lines.clone().any(|(.., line)| is_other_use(line)) {
            return Vec::new();
        }
        let edits = lines.filter_map(|(input, index, line)| {
            let pair = Pair::first(line).filter(|pair| pair.key == name)?;
            Some((
                input,
                Splice::replace(index, pair.replaced(&self.goal.value, Notation::Strings)?),
            ))
        });
        edits.take(MAX_SITES).collect()
    }

    /// For a setting that is given several times, with no rule to say which counts.
    fn replace_everywhere(&self, holder: &Holder) -> Vec<Edit> {
        let is_it = |it: &&Entry| self.goal.entry().is_some_and(|entry| entry.is_called(&it.key));
        let places = holder.sections.iter().filter(|it| is_editable(it)).flat_map(|section| {
            let replicas = section.replicas.iter().filter(|_| self.goal.key == REPLICAS);
            let entries = section.entries.iter().filter(is_it).chain(replicas);
            entries.map(|entry| Written::of(entry, section))
        });
        places.take(64).filter_map(|it| self.replace(&it).pop()).collect()
    }

    /// `has_no_twin` is false for a producer whose application has a consumer too, and the reverse.
    fn beside_siblings(&self, holder: &Holder, peers: &[Holder], has_no_twin: bool) -> Vec<Edit> {
        let scope = self.goal.scope();
        let twin = if scope == Scope::Producer { Scope::Consumer } else { Scope::Producer };
        let mut siblings: Vec<(&Entry, &Section)> = Vec::new();
        for section in holder.sections.iter().rev().filter(|it| is_editable(it)) {
            // In code, one section may hold several maps, and only some keys show whose a map is.
            let is_code = section.precedence == Precedence::Guessed;
            let is_its = |it: &&Entry| {
                names::is_known(scope, &it.key)
                    && (!is_code || has_no_twin || !names::is_known(twin, &it.key))
            };
            let own: Vec<&Entry> = section.entries.iter().filter(is_its).collect();
            let keys: BTreeSet<&String> = own.iter().map(|it| &it.key).collect();
            // A map whose every key suits a topic may be one's, and must not get a broker's key.
            let may_be_topics = scope == Scope::Broker
                && section.audience != Audience::Broker
                && !matches!(section.syntax, Syntax::Properties { .. })
                && own.iter().all(|it| names::is_known(Scope::Topic, &it.key));
            if (!is_code || keys.len() == own.len()) && !may_be_topics {
                siblings.extend(own.into_iter().rev().take(100).map(|entry| (entry, *section)));
            }
        }
        // A line that several nodes share is in an anchor or a file of variables.
        let sharers = |at: &Place| {
            let has_it = |peer: &&Holder| {
                peer.sections.iter().flat_map(|it| &it.entries).any(|it| it.at == *at)
            };
            peers.iter().take(8).filter(has_it).count()
        };
        siblings.truncate(200);
        siblings.sort_by_cached_key(|(entry, section)| {
            let is_akin = entry.key.contains("replica") && self.goal.key.contains("replica");
            Reverse((
                sharers(&entry.at),
                section.member.is_some(),
                is_akin,
                names::is_modelled(scope, &entry.key),
            ))
        });
        let edits = siblings.iter().filter_map(|(entry, section)| self.beside(entry, section));
        edits.filter(|edits| !edits.is_empty()).take(MAX_SITES).flatten().collect()
    }

    fn beside(&self, sibling: &Entry, section: &Section) -> Option<Vec<Edit>> {
        let written = Written::of(sibling, section);
        let (site, pair) = self.pair(&written)?;
        if is_kubernetes(section.syntax) {
            let name = self.name(sibling, section, &sibling.spelt)?;
            let item = Site::of(self.texts, &sibling.at)?;
            let splices = blocks::kubernetes_variable(item, &name, &self.goal.value);
            return Some(splices.into_iter().map(|splice| (item.input, splice)).collect());
        }
        let notation = written.notation(site, pair);
        let name =
            self.name(sibling, section, pair.key).filter(|_| notation != Notation::Unsure)?;
        let splices = pair.beside(site, &name, &self.value(&written, notation)?, notation);
        Some(splices.into_iter().map(|splice| (site.input, splice)).collect())
    }

    /// The goal's key, spelt as the sibling's is. `None` if the program may not read such a key.
    fn name(&self, sibling: &Entry, section: &Section, written: &str) -> Option<String> {
        let SettingChange { key, value, .. } = self.goal;
        let variable = |key: &str| key.replace('.', "_").to_ascii_uppercase();
        let is_passed_on = |prefix: &str| {
            let prefix = names::letters(prefix);
            section.precedence != Precedence::Guessed
                || ["producer", "consumer", "connectproducer", "connectconsumer"]
                    .contains(&&*prefix)
                || prefix.contains("mpmessaging")
                || prefix.ends_with("properties")
        };
        match section.syntax {
            _ if key == REPLICAS => None,
            Syntax::Library(Library::Shipper(_)) => None,
            Syntax::Library(library) if written != sibling.key || written == "acks" => {
                let field = libraries::field(library, self.own?, value)?;
                let receiver = written.rfind('.').map_or(0, |dot| dot + 1);
                Some(format!("{}{}", &written[..receiver], field.name))
            }
            Syntax::Environment { prefix, .. }
                if self.goal.party == SettingOwner::Cluster
                    && section.precedence == Precedence::Written =>
            {
                Some(format!("{prefix}{}", variable(key)))
            }
            Syntax::Keywords if !written.contains('.') => Some(key.replace('.', "_")),
            _ if written.ends_with("_CONFIG") => Some(key.clone()),
            _ if written.contains(&sibling.key) => {
                let prefix = sibling.spelt.rsplit_once(&sibling.key)?.0;
                let (start, end) = written.rsplit_once(&sibling.key)?;
                (prefix.is_empty() || is_passed_on(prefix)).then(|| format!("{start}{key}{end}"))
            }
            _ => {
                let prefix = written.strip_suffix(&variable(&sibling.key))?;
                is_passed_on(prefix).then(|| format!("{prefix}{}", variable(key)))
            }
        }
    }
}

/// A framework's defaults and a program's output are in no file that the user can change.
fn is_editable(section: &Section) -> bool {
    section.precedence != Precedence::Preset && !section.precedence.is_printed()
}
