//! Tells Highwater's own scenario files, valid or not, from people's configuration.

use highwater_scenario::Scenario;
use serde_json::Value as Json;

const LISTS: [&str; 4] = ["topics", "producers", "consumers", "events"];

/// Whether the bytes are meant as a scenario. A scenario's errors quote its values, so a file that
/// has brokers' addresses or a password where a scenario never has them is taken as configuration.
pub fn is_scenario(bytes: &[u8]) -> bool {
    let text = highwater_scenario::text::decode(bytes);
    if Scenario::parse(&text).is_ok_and(|scenario| scenario != Scenario::default()) {
        return true;
    }
    match serde_json::from_str(&text) {
        Ok(Json::Object(top)) => {
            let is_list = |name: &&str| top.get(*name).is_some_and(Json::is_array);
            let others =
                top.iter().filter(|(key, _)| !LISTS.contains(&key.as_str()) && *key != "title");
            let mut others = others.map(|(key, value)| match value.as_object() {
                Some(fields) => fields
                    .iter()
                    .filter(|it| it.0 != "config")
                    .map(|(key, value)| format!("{key}={value}"))
                    .collect(),
                None => format!("{key}={value}"),
            });
            (LISTS[1..].iter().any(is_list) || top.contains_key("cluster"))
                && !others.any(|it| connects(&it))
        }
        _ => is_scenarios_toml(&text),
    }
}

fn connects(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    ["bootstrap", "broker.list", "password", ":909"].iter().any(|word| lower.contains(word))
}

fn is_scenarios_toml(text: &str) -> bool {
    let lines = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().replace([' ', '\t'], ""));
    let lines: Vec<String> = lines.filter(|line| !line.is_empty()).collect();
    let (mut has_sign, mut is_free_text) = (false, false);
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).map_or("", String::as_str);
        let opens_list = LISTS.iter().any(|name| {
            let inline = line.strip_prefix(name).and_then(|rest| rest.strip_prefix("=["));
            *line == format!("[[{name}]]")
                || inline.is_some_and(|rest| [rest, next].concat().starts_with('{'))
        });
        has_sign |= opens_list || line == "[cluster]" || line.starts_with("cluster.brokers=");
        // Names and Kafka's settings may hold any word.
        if opens_list || line.starts_with('[') {
            is_free_text = opens_list || line.ends_with("config]") || line.contains("lesson");
        }
        if !is_free_text
            && !line.starts_with("title=")
            && !line.starts_with("config")
            && connects(line)
        {
            return false;
        }
    }
    has_sign
}
