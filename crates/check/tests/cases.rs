//! Small configurations, each with the outcomes that are right for it.

mod support;

use highwater_search::{Guarantee, Options, Outcome};
use serde::Deserialize;

#[derive(Deserialize)]
struct Cases {
    cases: Vec<Case>,
    /// About libraries and frameworks.
    clients: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    files: String,
    #[serde(default)]
    flags: String,
    #[serde(default)]
    broken: Vec<String>,
    #[serde(default)]
    doubted: Vec<String>,
    #[serde(default)]
    clear: Vec<String>,
    why: String,
}

impl Case {
    /// What is wrong with the check's answer, if anything.
    fn faults(&self) -> Vec<String> {
        let is_broken: fn(&Outcome) -> bool = |it| matches!(it, Outcome::Broken(_));
        let wanted = [
            (&self.broken, is_broken),
            (&self.doubted, |it| matches!(it, Outcome::Broken(_) | Outcome::NotJudged)),
            (&self.clear, |it| *it == Outcome::NoneFound),
        ];
        let names = wanted.iter().flat_map(|(names, _)| names.iter());
        let guarantees = names.map(|name| Guarantee::from_name(name).unwrap()).collect();
        let mut options = Options { guarantees, fixes: false, threads: 2, ..Options::default() };
        let mut choices = Vec::new();
        for pair in self.flags.split_whitespace().collect::<Vec<_>>().chunks(2) {
            match *pair {
                ["--faults", count] => options.faults = count.parse().unwrap(),
                ["--destructive", count] => options.destructive = count.parse().unwrap(),
                ["--assume", choice] => choices.push(choice.split_once('=').unwrap()),
                _ => panic!("unknown flag in {}", self.flags),
            }
        }
        let paths = self.files.split(' ').map(|name| format!("tests/cases/{name}"));
        let report = support::run(&support::read(paths, &choices), &options);
        let is_wrong = |name: &String, is_right: fn(&Outcome) -> bool| {
            let verdict = report.verdicts().find(|it| it.guarantee.name() == name).unwrap();
            let Self { files, why, .. } = self;
            (!is_right(&verdict.outcome))
                .then(|| format!("{files}: {name}: {} {why}", verdict.sentence))
        };
        wanted
            .iter()
            .flat_map(|(names, is_right)| names.iter().filter_map(|name| is_wrong(name, *is_right)))
            .collect()
    }
}

fn all() -> Cases {
    toml::from_str(include_str!("cases/cases.toml")).unwrap()
}

#[test]
fn every_case_has_its_right_outcome() {
    assert!(all().cases.len() >= 38);
    assert_right(&all().cases);
}

#[test]
fn every_library_and_framework_has_its_right_outcome() {
    assert!(all().clients.len() >= 15);
    assert_right(&all().clients);
}

fn assert_right(cases: &[Case]) {
    // CASE=name runs only the cases with such a file.
    let only = std::env::var("CASE").unwrap_or_default();
    let faults: Vec<String> =
        cases.iter().filter(|it| it.files.contains(&only)).flat_map(Case::faults).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
