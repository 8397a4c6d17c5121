//! The generated parts of `docs/fidelity.md` and `docs/recordings.md`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use highwater_scenario::Plan;

use crate::case::{Case, Set};
use crate::compare::{Comparison, Ranges, verdict};
use crate::figures::Figures;
use crate::outcome::Kind;
use crate::pair::Share;
use crate::{known, libraries, root};

const BEGIN: &str = "<!-- Written by `cargo xtask conformance table`. -->\n";
const END: &str = "<!-- End of the generated part. -->\n";

type Results = [(Case, Comparison)];

pub struct Page {
    pub file: PathBuf,
    pub current: String,
    pub fresh: String,
}

pub fn pages(results: &Results) -> Result<[Page; 2]> {
    let page = |name: &str, parts: &[String]| {
        let file = root().join(name);
        let current = fs::read_to_string(&file)?.replace("\r\n", "\n");
        let lost = || format!("{name} has lost a marker of its generated part");
        let (mut fresh, mut tail) = (String::new(), current.as_str());
        for generated in parts {
            let (head, rest) = tail.split_once(BEGIN).with_context(lost)?;
            (_, tail) = rest.split_once(END).with_context(lost)?;
            fresh += &format!("{head}{BEGIN}\n{generated}\n{END}");
        }
        fresh += tail;
        anyhow::Ok(Page { file, current, fresh })
    };
    let tables = Set::ALL.map(|set| table(set, results)).join("\n");
    let totals = [summary(results), by_library(results)?];
    Ok([page("docs/fidelity.md", &totals)?, page("docs/recordings.md", &[tables])?])
}

pub fn figures(set: Set, results: &Results) -> Figures {
    Figures::of(&Vec::from_iter(results.iter().filter(|(case, _)| case.set() == set)))
}

/// A column for each of the Java client's sets that the results have.
pub fn summary(results: &Results) -> String {
    let sets = Set::ALL.into_iter().filter(|&set| set != Set::Libraries);
    let sets = sets.map(|set| (set, figures(set, results)));
    let sets: Vec<_> = sets.filter(|(_, figures)| figures.scenarios > 0).collect();
    if sets.is_empty() {
        return String::new();
    }
    let row = |title: &str, cell: &dyn Fn(Set, &Figures) -> String| {
        let cells: Vec<_> = sets.iter().map(|(set, figures)| cell(*set, figures)).collect();
        format!("| {title} | {} |\n", cells.join(" | "))
    };
    let share = |title, share: fn(&Figures) -> Share| row(title, &|_, it| in_words(share(it)));
    [
        row("", &|set, _| set.title().into()),
        format!("|---|{}\n", "---|".repeat(sets.len())),
        row("Scenarios", &|_, it| it.scenarios.to_string()),
        share("**Real runs within the model's ranges**", |it| it.in_range),
        share("The same, of the real runs that harmed a record", |it| it.harmful_in_range),
        row("Width of a range in records: mean, and widest", &|_, it| {
            let (mean, widest) = (it.mean_width(), it.widths.iter().max().unwrap_or(&0));
            format!("{}.{}, {widest}", mean / 10, mean % 10)
        }),
        share("Within 2 records: a real run and one simulated run", |it| it.near_own_seed),
        share("Within 2 records: two real runs", |it| it.real_in_range),
        share("Real runs that one simulated run matches", |it| it.matched),
        share("Harmed records with the same fate: real and simulated", |it| it.fates),
        share("Harmed records with the same fate: real and real", |it| it.real_fates),
        row("Real runs that do the harm that `check` found", &|set, it| match set {
            Set::Counterexamples => in_words(it.as_expected),
            _ => "-".into(),
        }),
    ]
    .concat()
}

/// A row for each release of another library that the results have.
pub fn by_library(results: &Results) -> Result<String> {
    let all = Vec::from_iter(results.iter().filter(|(case, _)| case.set() == Set::Libraries));
    if all.is_empty() {
        return Ok(String::new());
    }
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for &result in &all {
        for library in libraries::used_by([&result.0.scenario])? {
            rows.entry(library.name()).or_default().push(result);
        }
    }
    let row = |(name, results): (String, Vec<_>)| {
        let it = Figures::of(&results);
        let shares = [it.in_range, it.same_harms, it.matched, it.fates].map(in_words);
        format!("| {name} | {} | {} |\n", it.scenarios, shares.join(" | "))
    };
    Ok(format!(
        "| Library | Scenarios | Real runs within the model's ranges | With the kinds of harm of a \
         simulated run | Matched by one simulated run | Harmed records with the same fate |\n\
         |---|---|---|---|---|---|\n{}",
        String::from_iter(rows.into_iter().chain([("**All**".into(), all)]).map(row))
    ))
}

fn in_words(Share { same, of }: Share) -> String {
    // Rounded down, so that it never claims more than was reached.
    (same * 100)
        .checked_div(of)
        .map_or("-".into(), |percent| format!("{percent}% ({same} of {of})"))
}

fn table(set: Set, results: &Results) -> String {
    let results: Vec<_> = results.iter().filter(|(case, _)| case.set() == set).collect();
    let rows: String = results.iter().map(|(case, comparison)| row(case, comparison)).collect();
    let known = results.iter().filter_map(|(case, _)| known::difference(&case.name));
    let known: String = known.map(|it| format!("\n- **{}.** {}", it.scenario, it.why)).collect();
    format!(
        "## {}\n\n| Scenario | Kafka | Runs | Real | Simulated | Agreement |\n\
         |---|---|---|---|---|---|\n{rows}{known}{}",
        set.title(),
        if known.is_empty() { "" } else { "\n" },
    )
}

fn row(case: &Case, comparison: &Comparison) -> String {
    let Case { name, plan, .. } = case;
    format!(
        "| `{name}`{} | {} | {} | {} | {} | {} |\n",
        if case.cuts_power() { " †" } else { "" },
        plan.release,
        comparison.real.len(),
        harms(plan, &Ranges::of(&comparison.real)),
        harms(plan, &comparison.ranges),
        verdict(comparison),
    )
}

pub fn kind_name(plan: &Plan, (name, group): Kind) -> String {
    match group.filter(|_| plan.groups.len() > 1) {
        Some(group) => format!("{name} in {}", plan.groups[group.index()].name),
        None => name.into(),
    }
}

/// Each kind of harm with the number of records that it befell, as a range where runs differ.
pub fn harms(plan: &Plan, ranges: &Ranges) -> String {
    let words = ranges.0.iter().map(|(&kind, range)| match (range.start(), range.end()) {
        (least, most) if least == most => format!("{} {most}", kind_name(plan, kind)),
        (least, most) => format!("{} {least}–{most}", kind_name(plan, kind)),
    });
    if ranges.0.is_empty() { "no harm".into() } else { Vec::from_iter(words).join(", ") }
}
