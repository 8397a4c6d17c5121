//! Follows a consumer's records into the functions that its loop calls, in any of the files.

use std::collections::{BTreeMap, BTreeSet};

use super::handling::{DROPPED, EARLY, Handling};
use super::outline::{Outline, last};
use super::statements::Statement;
use super::tokens;
use super::trail::Trail;
use crate::facts::{Callee, Facts, Located, Precedence, Section};
use crate::read::Part;
use crate::{Caveat, CaveatKind, Place, guess};

/// A bound on the tokens that are gone through, far above what real programs need.
const MAX_WORK: usize = 20_000_000;
/// JavaScript's own functions, which return no promise.
const BUILT_IN: &[&str] = &["Object.assign", "JSON.parse", "JSON.stringify"];

struct File<'a> {
    outline: &'a Outline<'a>,
    statements: Vec<Statement<'a>>,
}

struct Functions<'a> {
    files: &'a [File<'a>],
    /// For each name, the files and the statements that define it.
    by_name: BTreeMap<&'a str, Vec<(usize, usize)>>,
    work: usize,
}

pub fn review(parts: &[Part], facts: &mut [Facts]) {
    let has_callees = |it: &&mut Section| {
        it.precedence != Precedence::Preset
            && (it.behaviour.callees.as_ref().is_some_and(|it| !it.0.is_empty())
                || !it.behaviour.calls_before_work.is_empty())
    };
    let sections: Vec<&mut Section> =
        facts.iter_mut().flat_map(|it| &mut it.sections).filter(has_callees).collect();
    let callers: BTreeSet<&str> = sections.iter().map(|it| it.at.file.as_str()).collect();
    let is_code = |it: &&Part| {
        !callers.is_empty()
            && (guess::language(&it.base_name()).is_some() || callers.contains(it.file))
    };
    let parts: Vec<&Part> = parts.iter().filter(is_code).collect();
    let tokens: Vec<_> = parts.iter().map(|it| tokens::split(it.text)).collect();
    let outlines: Vec<_> = parts.iter().zip(&tokens).map(|it| Outline::new(**it.0, it.1)).collect();
    let files: Vec<File> =
        outlines.iter().map(|outline| File { outline, statements: outline.statements() }).collect();
    let mut functions = Functions { files: &files, by_name: BTreeMap::new(), work: 0 };
    for (file, it) in files.iter().enumerate() {
        for (index, statement) in it.statements.iter().enumerate() {
            // A method of an interface has no body.
            let has_body = statement.opens_block
                || statement.arrows_body().is_some()
                || it.statements.get(index + 1).is_some_and(|it| statement.holds(it.level));
            if let Some((name, _)) = statement.defines().filter(|_| has_body) {
                functions.by_name.entry(name).or_default().push((file, index));
            }
        }
    }
    sections.into_iter().for_each(|it| functions.review(it));
}

impl Functions<'_> {
    /// The definitions that are nearest to the call, by their paths.
    fn find(&mut self, name: &str, at: &Place) -> Vec<(usize, usize)> {
        let all = self.by_name.get(last(name)).filter(|_| self.work < MAX_WORK);
        let mut all = all.cloned().unwrap_or_default();
        self.work += all.len();
        let kind =
            |name: &str| last(name).replace("ts", "js").trim_matches(['c', 'm', 'x']).to_owned();
        let path = |it: &(usize, usize)| self.files[it.0].outline.part.file;
        all.retain(|it| kind(path(it)) == kind(&at.file));
        let nearness = |it: &(usize, usize)| {
            let shared = path(it).split('/').zip(at.file.split('/'));
            // A method may be that of any class in the folder.
            shared
                .take_while(|it| it.0 == it.1 && !(name.contains('.') && it.0.contains('.')))
                .count()
        };
        let best = all.iter().map(nearness).max();
        all.retain(|it| Some(nearness(it)) == best);
        all
    }

    /// Whether the function that is called, or any that it calls, commits an offset.
    fn commits(&mut self, call: &Located<String>) -> bool {
        let (mut waiting, mut seen) = (self.find(&call.value, &call.at), BTreeSet::new());
        while let Some((file, index)) = waiting.pop() {
            if !seen.insert((file, index)) {
                continue;
            }
            let File { outline, statements } = &self.files[file];
            let (head, after) = (&statements[index], &statements[index + 1..]);
            let arrow = head.arrows_body();
            for statement in arrow.iter().chain(after.iter().take_while(|it| head.holds(it.level)))
            {
                self.work += 1;
                if statement.commits() {
                    return true;
                }
                for name in statement.own_calls() {
                    waiting.extend(self.find(name, &outline.part.place(0)));
                }
            }
        }
        false
    }

    fn review(&mut self, section: &mut Section) {
        let Some((mut queue, usual)) = section.behaviour.callees.take() else { return };
        let (own, mut next) = (queue.len(), 0);
        let (mut all, mut seen) = (Handling::default(), BTreeSet::new());
        let mut missing = None;
        let mut before_work = std::mem::take(&mut section.behaviour.calls_before_work);
        while let Some(callee) = queue.get(next).cloned() {
            next += 1;
            let found = self.find(&callee.name, &callee.at);
            if found.is_empty() {
                let is_plain = BUILT_IN.contains(&callee.name.as_str());
                if callee.is_unawaited && !is_plain {
                    all.hand_off.get_or_insert(callee.at.clone());
                }
                if callee.is_unchecked && callee.name.contains('.') {
                    all.caught.get_or_insert((callee.at.clone(), DROPPED));
                }
                if callee.is_handler && next <= own || self.work >= MAX_WORK {
                    missing.get_or_insert(callee.clone());
                }
                if callee.is_main && !is_plain {
                    section.behaviour.unseen = Some(callee.clone());
                }
            }
            for (file, index) in found {
                let File { outline, statements } = &self.files[file];
                let head = &statements[index];
                let length =
                    statements[index + 1..].iter().take_while(|it| head.holds(it.level)).count();
                let whole = &statements[index..=index + length];
                self.work += length;
                let returns_call =
                    |it: &Statement| it.first() == "return" && it.deeds().next().is_some();
                let promises = head.has(&["async"])
                    || head.arrows_body().is_some()
                    || whole.iter().any(returns_call);
                let above = statements[..index]
                    .iter()
                    .rev()
                    .take(8)
                    .take_while(|it| it.annotations().next().is_some() && !it.opens_block);
                let is_detached =
                    above.chain([head]).flat_map(Statement::annotations).any(|it| it == "Async");
                if callee.is_unawaited && promises || is_detached {
                    all.hand_off.get_or_insert(callee.at.clone());
                }
                if callee.is_unchecked && head.returns_error() {
                    all.caught.get_or_insert((callee.at.clone(), DROPPED));
                }
                if self.work < MAX_WORK && seen.insert((file, index)) {
                    self.work += outline.tokens.len();
                    let it = Trail::new(outline).follow_call(whole, callee.is_promised);
                    all.early_commit = all.early_commit.or(it.early_commit);
                    all.hand_off = all.hand_off.or(it.hand_off);
                    all.caught = all.caught.or(it.caught);
                    queue.extend(it.callees);
                    before_work.extend(it.calls_before_work);
                }
            }
        }
        let early = before_work.into_iter().find(|it| self.commits(it));
        all.early_commit = all.early_commit.or(early.map(|it| (it.at, EARLY)));
        // What the loop itself shows is said first.
        all.hand_off.take_if(|_| {
            section.caveats.iter().any(|it| it.kind == CaveatKind::Order)
                && section.commit_caveat.is_some()
        });
        all.early_commit.take_if(|_| section.commit_caveat.is_some());
        all.caught.take_if(|_| section.behaviour.error_caveat.is_some());
        all.doubt(section, &usual);
        if let Some(Callee { name, at, .. }) = missing {
            let message = format!(
                "This gives records to {name}, which is not in these files and may catch its own errors. Add the file that defines it, or say what follows an error: assume on-error=skip, on-error=retry or on-error=close."
            );
            section.behaviour.error_caveat.get_or_insert(Caveat::new(
                CaveatKind::Errors,
                &at,
                message,
            ));
        }
    }
}
