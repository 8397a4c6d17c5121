use std::collections::BTreeMap;

use super::{AWKWARD, FILE, FOLDER, REPORTS};

struct Command<'a> {
    name: &'a str,
    properties: BTreeMap<&'a str, String>,
    message: String,
}

fn decoded(text: &str, more: &[(&str, &str)]) -> String {
    let codes = more.iter().chain(&[("%0D", "\r"), ("%0A", "\n"), ("%25", "%")]);
    codes.fold(text.into(), |text, (code, plain)| text.replace(code, plain))
}

/// As GitHub's runner reads a line.
fn command(line: &str) -> Option<Command<'_>> {
    let (head, message) = line.trim_start().strip_prefix("::")?.split_once("::")?;
    let (name, properties) = head.split_once(' ').unwrap();
    let properties = properties.split(',').map(|it| it.split_once('=').unwrap());
    let properties = properties.map(|(key, it)| (key, decoded(it, &[("%3A", ":"), ("%2C", ",")])));
    Some(Command { name, properties: properties.collect(), message: decoded(message, &[]) })
}

#[test]
fn each_result_is_one_command_and_no_name_makes_another() {
    let commands: Vec<_> = REPORTS["github"].lines().filter_map(command).collect();
    let log: serde_json::Value = serde_json::from_str(&REPORTS["sarif"]).unwrap();
    let levels = log["runs"][0]["results"].as_array().unwrap().iter();
    let levels = levels.map(|it| it["level"].as_str().unwrap().replace("note", "notice"));
    assert_eq!(Vec::from_iter(commands.iter().map(|it| it.name)), Vec::from_iter(levels));
    assert!(commands.iter().all(|it| it.properties.keys().eq(&["file", "line", "title"])));
    let others: Vec<_> = REPORTS["github"].lines().filter(|it| command(it).is_none()).collect();
    assert!(others.len() == 2 && !others.concat().contains("##["), "{others:?}");
}

#[test]
fn the_runner_reads_back_the_users_own_text() {
    let commands: Vec<_> = REPORTS["github"].lines().filter_map(command).collect();
    let file = format!("{FOLDER}/{FILE}");
    let broken = commands.iter().find(|it| it.properties["file"] == file).unwrap();
    assert_eq!((broken.name, &*broken.properties["line"]), ("error", "7"));
    assert!(broken.message.contains("\n  +      acks: all\n"), "{}", broken.message);
    let accepted = commands.iter().find(|it| it.name == "notice").unwrap();
    assert!(accepted.message.contains(AWKWARD), "{}", accepted.message);
}
