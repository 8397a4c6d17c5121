//! Trees that are made of others, as Helm and Kustomize make them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{MAX_DEPTH, NODE_WEIGHT, Node, Value};
use crate::Place;

impl Node {
    pub fn of_text(text: &str, at: &Place) -> Self {
        Self::made(Value::Text(text.into()), at)
    }

    pub fn of_fields(at: &Place, fields: Vec<(Self, Self)>) -> Self {
        Self::made(Value::Map(fields.into()), at)
    }

    fn made(value: Value, at: &Place) -> Self {
        let file = Some(Rc::from(at.file.as_str()));
        Self { file, line: at.line, value, weight: NODE_WEIGHT, depth: 0, replaces: false }
    }

    /// The same, remembering its file wherever it is read.
    pub fn written_in(&self, file: &str) -> Self {
        self.marked(&Rc::from(file))
    }

    fn marked(&self, file: &Rc<str>) -> Self {
        let value = match &self.value {
            Value::List(items) => Value::List(items.iter().map(|it| it.marked(file)).collect()),
            Value::Map(pairs) => {
                Value::Map(pairs.iter().map(|it| (it.0.marked(file), it.1.marked(file))).collect())
            }
            other => other.clone(),
        };
        Self { file: Some(file.clone()), value, ..self.clone() }
    }

    /// Whether any key or text has the word, which is in lower case.
    pub fn mentions(&self, word: &str) -> bool {
        self.text().is_some_and(|it| it.to_ascii_lowercase().contains(word))
            || self.items().iter().any(|it| it.mentions(word))
            || self.fields().any(|it| it.1.mentions(word) || it.2.mentions(word))
    }

    /// Maps are merged, `null` removes a key, and anything else is replaced. With `merges_lists`, so
    /// are the items of two lists that have the same `name`.
    pub fn patched(&self, patch: &Self, merges_lists: bool) -> Self {
        let is_named = |items: &[Self]| items.iter().all(|it| it.text_at(&["name"]).is_some());
        let value = match (&self.value, &patch.value) {
            _ if patch.text_at(&["$patch"]) == Some("replace") => return patch.clone(),
            (Value::Map(_), Value::Map(_)) => {
                let own: BTreeMap<&str, &Self> = self.fields().map(|it| (it.0, it.2)).collect();
                let new: BTreeMap<&str, &Self> = patch.fields().map(|it| (it.0, it.2)).collect();
                let kept = self.fields().filter(|it| !new.contains_key(it.0));
                let changed = patch.fields().filter(|it| !matches!(it.2.value, Value::Null));
                let changed = changed.map(|(name, key, value)| {
                    (
                        key.clone(),
                        own.get(name).map_or(value.clone(), |it| it.patched(value, merges_lists)),
                    )
                });
                Value::Map(kept.map(|it| (it.1.clone(), it.2.clone())).chain(changed).collect())
            }
            (Value::List(own), Value::List(new))
                if merges_lists && is_named(own) && is_named(new) =>
            {
                let mut items = own.to_vec();
                let places: BTreeMap<_, _> =
                    own.iter().map(|it| it.text_at(&["name"])).zip(0..).collect();
                for item in new.iter() {
                    match places.get(&item.text_at(&["name"])) {
                        Some(&place) if item.get("$patch").is_some() => items[place] = item.clone(),
                        Some(&place) => items[place] = own[place].patched(item, true),
                        None => items.push(item.clone()),
                    }
                }
                items.retain(|it| it.text_at(&["$patch"]) != Some("delete"));
                Value::List(items.into())
            }
            _ => return patch.clone(),
        };
        // A setting that is added to the result belongs in the patch.
        Self { value, ..patch.clone() }
    }

    /// With another value at the path, or with none. In a list, `inserts` makes room for it.
    pub fn set(&self, path: &[&str], value: Option<&Self>, inserts: bool) -> Option<Self> {
        let (&step, rest) = path.split_first()?;
        value.is_none_or(|it| it.depth + path.len() <= MAX_DEPTH).then_some(())?;
        let inner = |old: Option<&Self>| match rest {
            [] => Some(value.cloned()),
            _ => old?.set(rest, value, inserts).map(Some),
        };
        let changed = match &self.value {
            Value::Map(_) => {
                let new = inner(self.get(step))?;
                let old_key =
                    self.fields().rfind(|it| it.0 == step && !rest.is_empty()).map(|it| it.1);
                let key = |new: &Self| {
                    old_key
                        .cloned()
                        .unwrap_or(Self { value: Value::Text(step.into()), ..new.clone() })
                };
                let kept =
                    self.fields().filter(|it| it.0 != step).map(|it| (it.1.clone(), it.2.clone()));
                Value::Map(kept.chain(new.map(|it| (key(&it), it))).collect())
            }
            Value::List(items) => {
                let start = if step == "-" { items.len() } else { step.parse().ok()? };
                let end = if inserts && rest.is_empty() { start } else { start.checked_add(1)? };
                let (before, after) = (items.get(..start)?, items.get(end..)?);
                let new = inner(items.get(start))?;
                Value::List(
                    before.iter().cloned().chain(new).chain(after.iter().cloned()).collect(),
                )
            }
            _ => return None,
        };
        Some(Self { value: changed, ..self.clone() })
    }
}
