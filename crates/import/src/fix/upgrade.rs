//! Edits an image's tag or a resource's version to name a newer release.

use highwater_scenario::Release;

use super::SettingChange;
use super::line::{Notation, Pair};
use super::text::{Edit, Site, Splice, Text};
use crate::Estate;

/// `None` where we cannot tell the new name, as for Bitnami's images and for managed services, and
/// under ZooKeeper, where the new brokers would not start.
pub fn edits(estate: &Estate, texts: &[Text], goal: &SettingChange) -> Option<Vec<Edit>> {
    let release: Release =
        goal.value.parse().ok().filter(|_| !estate.cluster.platform.zookeeper)?;
    let site = Site::of(texts, &estate.stated_at(goal)?)?;
    let kafkas = format!("{}.{}.0", release.major, release.minor);
    if let Some(pair) = Pair::first(site.line()).filter(|it| it.key == "version") {
        let line =
            pair.replaced(&kafkas, Notation::Plain).filter(|_| site.file_has("strimzi.io"))?;
        return Some(vec![(site.input, Splice::replace(site.index, line))]);
    }
    // Confluent Platform 8.1 holds Kafka 4.1.
    let confluents = format!("{}.{}.0", release.major + 4, release.minor);
    let images = [
        ("apache/kafka:", &kafkas),
        ("apache/kafka-native:", &kafkas),
        ("confluentinc/cp-kafka:", &confluents),
        ("confluentinc/cp-server:", &confluents),
    ];
    let (image, tag) = images.into_iter().find(|(image, _)| site.line().contains(image))?;
    let mut edits = Vec::new();
    for (input, text) in texts.iter().enumerate() {
        for (index, line) in text.lines.iter().enumerate() {
            let is_image = Pair::first(line).is_some_and(|it| it.key == "image");
            if let Some((start, rest)) = line.split_once(image).filter(|_| is_image) {
                let line = format!("{start}{image}{}", retagged(rest, tag)?);
                edits.push((input, Splice::replace(index, line)));
            }
        }
    }
    Some(edits)
}

/// `rest` starts with a tag, or with a variable whose default is one.
fn retagged(rest: &str, tag: &str) -> Option<String> {
    let start = if rest.starts_with("${") { rest.find(":-")? + 2 } else { 0 };
    let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    (start + after.len() < rest.len() && !after.starts_with(['-', '@']))
        .then(|| format!("{}{tag}{after}", &rest[..start]))
}
