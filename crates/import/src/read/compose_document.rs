//! What makes a YAML document a Compose file, and where it has its services.

use super::tree::Node;

/// The map of services: under `services`, or at the top in the first format and in excerpts.
pub fn services(document: &Node) -> Option<&Node> {
    let is_service = |node: &Node| {
        node.get("environment").is_some_and(|env| env.text().is_none())
            || node.text_at(&["image"]).is_some()
    };
    let is_partial = |node: &Node| {
        ["build", "deploy", "env_file", "extends", "scale"].iter().any(|it| node.get(it).is_some())
    };
    let listed = |map: &&Node| map.fields().any(|it| is_service(it.2) || is_partial(it.2));
    let is_bare = |top: &&Node| top.fields().all(|it| is_service(it.2)) && listed(top);
    document.get("services").filter(listed).or(Some(document).filter(is_bare))
}

pub fn is_compose(document: &Node) -> bool {
    let is_composes = |key: &str| {
        ["configs", "include", "name", "networks", "services", "version", "volumes"].contains(&key)
    };
    services(document).is_some()
        || !document.items_at(&["include"]).is_empty()
            && document.fields().all(|it| is_composes(it.0))
}
