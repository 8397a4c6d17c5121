//! Which partition each key goes to, and went to before. It is read from where records were stored,
//! so a key moves only once its producer has heard of the new partitions.

use std::collections::BTreeMap;

use highwater_audit::Count;
use highwater_explain::{Tone, plural};
use highwater_scenario::{Instant, Partition, TopicId};

use super::{Band, Body};
use crate::playground::model::labels::key_label;
use crate::playground::scene::cells::{Cell, key_look};
use crate::playground::scene::input::SceneInput;
use crate::playground::scene::lane::Lane;
use crate::playground::scene::partitions::chip;

const MAX_KEYS: usize = 8;
/// With more partitions than this, only those that a key on show goes to are named.
const MAX_PARTITIONS: usize = 4;

/// When a key's latest record for each partition was sent.
type Visits = BTreeMap<Partition, (Option<Instant>, u32)>;

pub fn band(open: &Lane) -> Band {
    let (input, picture) = (open.input, open.input.picture);
    let first = picture.user_partitions().next().filter(|_| open.is_internal());
    let topic = first.unwrap_or(open.view).partition.topic;
    let (visits, has_keyless) = visits(input, topic);
    let keys: Vec<_> =
        visits.iter().take(MAX_KEYS).map(|(key, visits)| place(input, *key, visits)).collect();

    let views = || picture.user_partitions().filter(|view| view.partition.topic == topic);
    let are_few = views().count() <= MAX_PARTITIONS;
    let homes = views().filter_map(|view| {
        let here = keys.iter().filter(|key| key.0 == view.partition);
        let cells: Vec<Cell> = here.map(|key| key.1.clone()).collect();
        (are_few || !cells.is_empty())
            .then(|| (chip(input, view, view.partition == open.view.partition), cells))
    });
    let remark = match visits.len() {
        0 if has_keyless => Some("no record has a key".into()),
        ..=MAX_KEYS => None,
        all => Some(format!("{MAX_KEYS} of {}", plural(all as u64, "key"))),
    };
    Band {
        title: "Keys".into(),
        term: "key",
        remark: remark.map(|remark| (Tone::Neutral, remark)),
        body: Body::Keys(homes.collect()),
    }
}

/// By key, and whether any stored record has none.
fn visits(input: &SceneInput, topic: TopicId) -> (BTreeMap<u32, Visits>, bool) {
    let (audit, judgement) = (input.audit(), &input.picture.judgement);
    let (mut keys, mut has_keyless) = (BTreeMap::<u32, Visits>::new(), false);
    for record in judgement.records(Count::Sent, None) {
        let place = judgement.fate(record).and_then(|fate| fate.place);
        let Some((partition, _)) = place.filter(|place| place.0.topic == topic) else { continue };
        let Some(key) = audit.key(record) else {
            has_keyless = true;
            continue;
        };
        let latest = keys.entry(key).or_default().entry(partition).or_default();
        *latest = (*latest).max((audit.sent_at(record), record.index));
    }
    (keys, has_keyless)
}

fn place(input: &SceneInput, key: u32, visits: &Visits) -> (Partition, Cell) {
    let plan = &input.picture.plan;
    let mut partitions: Vec<Partition> = visits.keys().copied().collect();
    partitions.sort_by_key(|partition| visits[partition]);
    let now = partitions.pop().expect("a key is listed for a record that was stored");
    let before = partitions.pop();
    let (name, home) = (plan.key_name(key), plan.partition_name(now));
    let earlier = before.map(|it| format!(" Earlier ones went to {}.", plan.partition_name(it)));
    let contents = format!(
        "The latest record with the key {name} went to {home}.{}",
        earlier.unwrap_or_default()
    );
    let cell = Cell {
        note: before.map(|it| format!("was /{}", it.index)),
        has_moved: before.is_some(),
        contents: Some(contents),
        ..Cell::new(key_label(plan, key), key_look(Some(key)))
    };
    (now, cell)
}
