//! Code for the libraries that have names and calls of their own. Each has a reader here.

mod draft;
mod franz_go;
mod kafka_go;
mod kafka_js;
mod python;
mod sarama;

use draft::{Code, MAX_CLIENTS};
pub use kafka_js::{call_for, in_kafka_js_block};
pub use sarama::predates_idempotence;

use super::outline::Outline;
use super::tokens;
use crate::facts::{Precedence, Section};
use crate::read::Part;
use crate::syntax::Library;
use crate::{Caveat, CaveatKind};

/// The clients that the text makes with the library, and the calls that it makes on them.
pub fn read(part: Part, library: Library) -> Vec<Section> {
    let text = without_alias(part.text, library);
    let part = Part { text: text.as_deref().unwrap_or(part.text), ..part };
    let tokens = tokens::split(part.text);
    let outline = Outline::new(part, &tokens);
    let code = Code { handling: outline.handling(), outline: &outline, library };
    let mut sections = match library {
        Library::Sarama => sarama::read(&code),
        Library::FranzGo => franz_go::read(&code),
        Library::KafkaGo => kafka_go::read(&code),
        Library::KafkaJs | Library::ConfluentJs => kafka_js::read(&code),
        Library::Python => python::read(&code),
        _ => Vec::new(),
    };
    // A reader takes one client more than the limit, to show that there are too many.
    let mut made =
        sections.iter_mut().filter(|it| it.member.is_some() && it.precedence != Precedence::Preset);
    if let Some(extra) = made.nth(MAX_CLIENTS) {
        let message = format!(
            "This file makes more than {MAX_CLIENTS} clients, which is the limit. Give fewer at once."
        );
        extra.caveats.push(Caveat::new(CaveatKind::Unknown, &extra.at, message));
    }
    sections
}

/// Go code that imports the library under a name of its own, with the usual name in its place.
fn without_alias(text: &str, library: Library) -> Option<String> {
    let package = [(Library::FranzGo, "kgo"), (Library::Sarama, "sarama")]
        .into_iter()
        .find(|it| it.0 == library)?
        .1;
    let mut imports = text.lines().filter_map(super::package::imported);
    let alias = format!("{}.", imports.find(|it| it.0 == package && it.1 != package)?.1);
    let mut renamed = String::new();
    for piece in text.split_inclusive(&alias) {
        let is_whole = |it: &&str| !it.ends_with(|c: char| c.is_alphanumeric() || "._".contains(c));
        match piece.strip_suffix(&alias).filter(is_whole) {
            Some(before) => renamed.extend([before, package, "."]),
            None => renamed += piece,
        }
    }
    Some(renamed)
}
