//! The value of a Terraform expression, from the variables and locals of its module.

use std::cell::Cell;

use super::hcl::{self, Expr, Item};
use crate::Place;
use crate::read::neighbours::{File, Neighbours};
use crate::read::{MAX_WORK, Part};

/// Locals can refer to each other without end.
const MAX_DEPTH: usize = 24;
/// Stands for a value that only Terraform knows.
pub const UNKNOWN: &str = "${expression}";
/// Functions that change only a value's type or its outer blanks.
const CASTS: &[&str] = &[
    "chomp",
    "jsonencode",
    "tobool",
    "tolist",
    "tomap",
    "tonumber",
    "toset",
    "tostring",
    "trimspace",
];

/// The files of one folder, as a resource in one of them sees them.
#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub file: &'a File<'a>,
    pub neighbours: &'a Neighbours<'a>,
    /// The key and the value of `for_each`.
    pub each: Option<&'a Item>,
    pub work: &'a Cell<usize>,
}

impl<'a> Module<'a> {
    fn spend(&self, work: usize) -> Option<()> {
        self.work.set(self.work.get() + work);
        (self.work.get() <= MAX_WORK).then_some(())
    }

    /// The module's blocks that start with this word.
    pub fn blocks(&self, word: &'a str) -> impl Iterator<Item = &'a Item> + use<'a> {
        let mut files = self.neighbours.terraform_files();
        files.retain(|it| it.folder() == self.file.folder() && it.as_used() != self.file.as_used());
        files.push(self.file);
        let size: usize = files.iter().map(|it| it.terraform.len()).sum();
        let files = self.spend(1 + size / 64).map(|()| files).unwrap_or_default();
        files.into_iter().flat_map(|it| &it.terraform).filter(move |it| it.name == word)
    }

    /// References to resources are kept.
    pub fn value(&self, expr: &Expr) -> Expr {
        self.evaluate(expr, 0)
    }

    fn evaluate(&self, expr: &Expr, depth: usize) -> Expr {
        let inner = |expr: &Expr| self.evaluate(expr, depth + 1);
        let known = match expr {
            _ if depth > MAX_DEPTH || self.spend(1).is_none() => None,
            Expr::Unknown => None,
            Expr::Text(text, at) => self.interpolate(text, at, depth),
            Expr::List(list) => Some(Expr::List(list.iter().map(inner).collect())),
            Expr::Map(items) => {
                let item = |it: &Item| Item {
                    name: it.name.clone(),
                    labels: it.labels.clone(),
                    at: it.at.clone(),
                    last_line: it.last_line,
                    value: inner(&it.value),
                };
                let size: usize = items.iter().map(|it| 1 + it.name.len() + it.labels.len()).sum();
                self.spend(size / 64).map(|()| Expr::Map(items.iter().map(item).collect()))
            }
            Expr::Call(name, arguments) => self.call(name, arguments.iter().map(inner).collect()),
            Expr::Reference(steps) => self.follow(steps, depth + 1),
        };
        known.unwrap_or(Expr::Unknown)
    }

    fn interpolate(&self, text: &str, at: &Place, depth: usize) -> Option<Expr> {
        self.spend(text.len() / 64)?;
        let (mut whole, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            let (inside, after) = after.split_once('}')?;
            let part = Part { file: &at.file, name: "", first_line: at.line, text: inside };
            let value = self.evaluate(&hcl::expression(part), depth + 1);
            // Terraform 0.11 wrapped every reference in a string.
            if text.len() == inside.len() + 3 {
                return Some(value);
            }
            whole.extend([before, value.text().unwrap_or(UNKNOWN)]);
            rest = after;
        }
        // A directive decides which lines there are.
        (!text.contains("%{")).then(|| Expr::Text(whole + rest, at.clone()))
    }

    fn call(&self, name: &str, mut arguments: Vec<Expr>) -> Option<Expr> {
        match (name, &arguments[..]) {
            (_, [_]) if CASTS.contains(&name) => arguments.pop(),
            ("length", [Expr::List(list)]) => {
                Some(Expr::Text(list.len().to_string(), Place::default()))
            }
            ("lookup", [map @ Expr::Map(_), Expr::Text(key, _), default]) => {
                Some(map.get(key).map_or(default, |it| &it.value).clone())
            }
            ("try", [first @ (Expr::Text(..) | Expr::Map(_)), ..]) => Some(first.clone()),
            ("merge", maps) if maps.iter().all(|it| matches!(it, Expr::Map(_))) => {
                let mut seen = std::collections::BTreeSet::new();
                let items =
                    maps.iter().flat_map(Expr::items).rev().filter(|it| seen.insert(&it.name));
                Some(Expr::Map(items.cloned().collect()))
            }
            ("file", [Expr::Text(path, _)]) => {
                let part = self.neighbours.find(self.file, path)?.part;
                self.spend(part.text.len() / 64)?;
                Some(Expr::Text(part.text.into(), part.place(0)))
            }
            _ => None,
        }
    }

    fn follow(&self, steps: &[String], depth: usize) -> Option<Expr> {
        let [kind, name, rest @ ..] = steps else { return None };
        let start = match (kind.as_str(), name.as_str()) {
            ("var", _) => self.variable(name, depth)?,
            ("local", _) => self
                .evaluate(&self.blocks("locals").find_map(|it| it.value.get(name))?.value, depth),
            ("each", "key") => Expr::Text(self.each?.name.clone(), self.each?.at.clone()),
            ("each", "value") => self.evaluate(&self.each?.value, depth),
            ("path", "module") => Expr::Text(".".into(), Place::default()),
            _ => return Some(Expr::Reference(vec![kind.clone(), name.clone()])),
        };
        let end = rest.iter().try_fold(&start, |value, step| match value {
            Expr::List(list) => list.get(step.parse::<usize>().ok()?),
            _ => Some(&value.get(step)?.value),
        });
        end.cloned()
    }

    /// What `.tfvars` files and the module's callers set it to, if they agree. Else its default.
    fn variable(&self, name: &str, depth: usize) -> Option<Expr> {
        let default = || {
            let mut declared = self.blocks("variable").filter(|it| it.labels == [name]);
            Some(self.evaluate(&declared.next()?.value.get("default")?.value, depth))
        };
        let (mut values, mut is_given) = (Vec::new(), false);
        let files = self.neighbours.terraform_files();
        for &file in &files {
            self.spend(file.terraform.len() / 64)?;
            let calls_it = |it: &&Item| {
                super::source(it).is_some_and(|it| file.resolve(it) == self.file.folder())
            };
            let arguments =
                file.terraform.iter().filter(calls_it).filter_map(|it| it.value.get(name));
            let caller = Module { file, each: None, ..*self };
            let before = values.len();
            values.extend(arguments.map(|it| caller.evaluate(&it.value, depth)));
            is_given |= values.len() > before;
            let is_values = |it: &File| it.name().ends_with(".tfvars");
            let assigned = file.terraform.iter().rfind(|it| is_values(file) && it.name == name);
            let Some(assigned) = assigned else { continue };
            let is_its = file.folder().is_empty() || file.path.starts_with(self.file.folder());
            // Values that are kept apart from every module may be for any.
            let is_apart = self.neighbours.is_repository()
                && files.iter().all(|it| is_values(it) || it.folder() != file.folder());
            if is_its || is_apart {
                is_given |= is_its;
                values.push(caller.evaluate(&assigned.value, depth));
                self.neighbours.givers.borrow_mut().insert(file.path.clone());
            }
        }
        if !is_given {
            values.extend(default());
        }
        let (first, rest) = values.split_first()?;
        let agrees = |it: &Expr| it.text().is_some() && it.text() == first.text();
        rest.iter().all(agrees).then(|| first.clone())
    }
}
