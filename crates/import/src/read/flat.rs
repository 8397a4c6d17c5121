//! A properties file, or a flat list that is written like one: whose settings it holds.

use super::{Part, Reader, properties};
use crate::facts::{Audience, Entry, Precedence, Section};
use crate::syntax::Syntax;
use crate::{Place, guess, names};

impl Reader<'_> {
    /// Returns whether the text was a properties file with something in it for us.
    pub(super) fn properties(&mut self, part: Part) -> bool {
        let documents = properties::documents(part);
        let all: Vec<&Entry> = documents.iter().flatten().collect();
        if !self.spend(all.len())
            || self.spring_documents(part, &documents, Syntax::SpringProperties)
        {
            return true;
        }
        if !part.base_name().ends_with(".properties") && !properties::are_plausible(&all) {
            return false;
        }
        let syntax = Syntax::Properties { separator: properties::separator(part.text) };
        let before = self.facts.sections.len();
        let entries: Vec<Entry> = documents.into_iter().flatten().collect();
        if self.connect(&entries, syntax, &part.stem()) {
            return true;
        }
        let (mut direct, mut guesses) = (Vec::new(), guess::Guesses::default());
        for entry in entries {
            // A prefix, as in Connect's `producer.acks`. Without one, Kafka takes no other spelling.
            let is_prefixed = |key: &str| names::letters(&entry.key) != names::letters(key);
            match guess::setting(&entry.key) {
                Some((audience, key))
                    if !names::is_any(&entry.key)
                        && is_prefixed(key)
                        && guess::has_prefix(&entry.key) =>
                {
                    let name = guess::client_of(&entry.key);
                    guesses.add_for(name, audience, Entry { key: key.into(), ..entry });
                }
                _ => direct.push(entry),
            }
        }
        guesses.finish(&mut self.facts, syntax, None);
        let is_kafkas = |entry: &Entry| {
            // Other programs have these too. In YAML, a key with no value only opens a block.
            let is_vague = !entry.key.contains('.')
                && (entry.value.is_empty() || !["acks", "listeners"].contains(&&*entry.key));
            !is_vague && (names::is_any(&entry.key) || names::is_slip(&entry.key))
        };
        if direct.iter().take(2_000).any(is_kafkas)
            || direct.iter().any(|entry| entry.key.contains('.') && names::is_any(&entry.key))
            || direct.len() == 1 && direct[0].key == "retries"
        {
            self.facts.add(Section::new(
                audience_by_name(part),
                Precedence::Written,
                syntax,
                direct,
            ));
        }
        self.facts.sections.len() > before
    }

    /// Java does not skip the mark, so it becomes part of a properties file's first key.
    pub(super) fn byte_order_mark(&mut self, file: &str) {
        let section = self.facts.sections.first_mut();
        let Some(section) = section.filter(|section| {
            matches!(section.syntax, Syntax::Properties { .. })
                && section.precedence == Precedence::Written
        }) else {
            return;
        };
        let Some(first) = section.entries.first() else { return };
        if first.at == (Place { file: file.into(), line: 1 }) && names::is_any(&first.key) {
            let message = "The file starts with a byte-order mark, which Java reads as part of this key, so Kafka ignores the line. Save the file as UTF-8 without a BOM, or start it with an empty line.";
            self.facts.warnings.add(&first.at, &first.spelt, message);
            section.entries.remove(0);
        }
    }
}

/// A file's name settles what its keys alone leave open.
fn audience_by_name(part: Part) -> Audience {
    let name = part.base_name();
    match ["producer", "consumer", "client"].map(|word| name.contains(word)) {
        [false, false, false] => Audience::Unknown,
        _ => Audience::Clients,
    }
}
