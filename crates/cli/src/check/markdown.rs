//! A check's report for a comment on a pull request, or a job's summary.

use highwater_check::{FlowReport, Report, Row, heading, label};
use highwater_explain::plural;
use highwater_search::{Guarantee, Outcome};

use super::blocks::Block;
use super::notice::{self, Level, Notice, STALE};
use super::{Checked, text};

const MOST_ROWS: usize = 30;
const MOST_IN_CELL: usize = 120;
/// With the sentences around them, these fit a comment's 65,536 characters.
const TABLE_BYTES: usize = 9_000;
const FINDINGS_BYTES: usize = 30_000;
const LIST_BYTES: usize = 3_500;

pub fn report(checked: &Checked) -> String {
    let report = checked.report;
    let (lead, rest) = report.headline();
    let mut parts = vec![
        format!("## Highwater: {}", words(&notice::line(&lead))),
        words(&notice::line(&format!("{} {rest}", checked.ending.sentence))),
        table(report),
    ];
    let notices = notice::all(checked);
    let failing: Vec<&Notice> = notices.iter().filter(|it| it.level == Level::Fails).collect();
    let in_full = |it: &&Notice| format!("### {}\n\n{}", words(&it.label), notice(it));
    let told = fitting(failing.iter().map(in_full), FINDINGS_BYTES);
    let untold = failing[told.len()..].to_vec();
    parts.extend(told);
    let having = |level, is_stale| {
        notices.iter().filter(|it| it.level == level && (it.rule == STALE) == is_stale).collect()
    };
    parts.extend(list("More that fail the check", untold, true));
    parts.extend(list("Stale", having(Level::Warns, true), true));
    parts.extend(list("Accepted", having(Level::Accepted, false), false));
    parts.extend(list("Not required", having(Level::Warns, false), false));
    let bounds = text::bounds(checked);
    parts.push(format!("{bounds} `--format text --verbose` has every verdict and assumption."));
    parts.join("\n\n")
}

/// The first few that fit in so many bytes.
fn fitting(parts: impl Iterator<Item = String>, mut room: usize) -> Vec<String> {
    let fits = |it: &String| room.checked_sub(it.len() + 2).inspect(|left| room = *left).is_some();
    parts.take_while(fits).collect()
}

fn table(report: &Report) -> String {
    let guarantees = report.columns();
    let has_several = report.environments.len() > 1;
    let heads = has_several.then_some("Environment").into_iter();
    let heads = heads.chain(["Application", "Topic"]);
    let heads: Vec<&str> = heads.chain(guarantees.iter().map(|it| heading(*it))).collect();
    let mut rows = report.rows(&guarantees);
    rows.sort_by_key(|it| it.flows[0].failures().next().is_none());
    let line = |row: &Row| {
        let flow = row.flows[0];
        let names = has_several.then(|| flow.environment.name.clone()).into_iter();
        let names = names.chain([text::application(flow), row.topics()]);
        let names = names.map(|it| words(&notice::cut(&it, MOST_IN_CELL)).replace('|', r"\|"));
        let cells: Vec<String> = names.chain(guarantees.iter().map(|it| cell(flow, *it))).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let shown = fitting(rows.iter().take(MOST_ROWS).map(line), TABLE_BYTES);
    let hidden: Vec<_> = rows[shown.len()..].iter().flat_map(|it| &it.flows).collect();
    let mut note = "Bold marks what fails the check.".to_owned();
    if !hidden.is_empty() {
        let failing = hidden.iter().filter(|it| it.failures().next().is_some()).count();
        let hidden = plural(hidden.len() as u64, "more flow");
        note +=
            &format!(" The table leaves out {hidden}, and the check fails on {failing} of them.");
    }
    let rule = "---|".repeat(heads.len());
    format!("| {} |\n|{rule}\n{}\n{note}", heads.join(" | "), shown.concat())
}

fn cell(flow: &FlowReport, guarantee: Guarantee) -> String {
    let fails = flow.failures().any(|it| it.guarantee == guarantee);
    match flow.verdict(guarantee).map(|it| &it.outcome) {
        None | Some(Outcome::NotApplicable) => "–".into(),
        Some(it) if flow.waivers.contains_key(&guarantee) => format!("{}, accepted", label(it)),
        Some(it) if fails => format!("**{}**", label(it)),
        Some(it) => label(it),
    }
}

/// One line for each, under a title that folds them away.
fn list(title: &str, notices: Vec<&Notice>, is_open: bool) -> Option<String> {
    let items = notices.iter().map(|it| format!("- {}", words(&it.summary())));
    let mut items = fitting(items, LIST_BYTES);
    let (count, open) = (notices.len(), if is_open { " open" } else { "" });
    items.extend((count > items.len()).then(|| format!("- … and {} more", count - items.len())));
    let items = items.join("\n");
    (count > 0).then(|| {
        format!("<details{open}>\n<summary>{title} ({count})</summary>\n\n{items}\n\n</details>")
    })
}

pub fn notice(notice: &Notice) -> String {
    let rest = notice.blocks.iter().map(|block| match block {
        Block::Sentence(text) => words(text),
        Block::List(items) => {
            items.iter().map(|it| format!("- {}", words(it))).collect::<Vec<_>>().join("\n")
        }
        Block::Code(language, lines) => {
            let code = lines.join("\n");
            let fence = "`".repeat(longest_ticks(&code).max(2) + 1);
            format!("{fence}{language}\n{code}\n{fence}")
        }
        Block::Link(address)
            if address.starts_with("http://") || address.starts_with("https://") =>
        {
            format!("[Play it]({})", notice::percent_encoded(address, "-._~:/?#=&%+@"))
        }
        Block::Link(address) => format!("Play it: {}", code(address)),
    });
    [words(&notice.summary())].into_iter().chain(rest).collect::<Vec<_>>().join("\n\n")
}

/// A sentence that may hold users' names. A backslash would not stop GitHub from making a mention,
/// a link or an emoji of a word, so any word that might be one is set as code.
fn words(text: &str) -> String {
    let text = highwater_scenario::text::one_line(text);
    let word = |(index, word): (usize, &str)| {
        let rest = word.trim_start_matches(['(', '"']);
        let core = rest.trim_end_matches(['.', ',', ';', ':', ')', '"']);
        let is_number = core.bytes().all(|it| it.is_ascii_digit());
        let opens_list = index == 0 && is_number && core != word;
        match core.is_empty() || opens_list {
            true => code(word),
            false if is_plain(core) => word.into(),
            false => {
                format!("{}{}{}", &word[..word.len() - rest.len()], code(core), &rest[core.len()..])
            }
        }
    };
    text.split_whitespace().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

fn is_plain(word: &str) -> bool {
    let lower = word.to_lowercase();
    let is_word = |it: &str| {
        it.starts_with(|c: char| c.is_alphanumeric() || c == '…')
            && it.ends_with(|c: char| c.is_alphanumeric() || "…%'".contains(c))
    };
    // An underscore between letters is no emphasis.
    word.split('_').all(is_word)
        && word.chars().all(|c| c.is_alphanumeric() || "_-.,/='%…".contains(c))
        && !["www.", "gh-"].iter().any(|it| lower.contains(it))
}

fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_ticks(text) + 1);
    let space = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use highwater_check::{Gate, System, Waiver};
    use highwater_import::{Choices, Input};
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    /// One real flow and its finding, copied for 900 applications. Two in three fail the gate.
    fn crowded(name: &str) -> String {
        let file = Input::new("producer.properties", b"acks=1 # Kafka refuses this\n".to_vec());
        let system = &System::of_files(vec![file], Choices::default()).unwrap();
        let gate = &Gate { faults: 0, ..Gate::default() };
        let options = highwater_search::Options { fixes: false, ..gate.options() };
        let mut checked = highwater_check::check(system, &options, gate, &mut |_| {});
        let (flow, finding) = (checked.flows.remove(0), checked.findings.remove(0));
        checked.findings.clear();
        for index in 0..900 {
            let (mut flow, mut finding) = (flow.clone(), finding.clone());
            flow.application = Some(format!("{index}{name}"));
            (finding.flows, finding.cells) = (vec![index], vec![(index, Guarantee::NoLoss)]);
            if index % 3 == 0 {
                flow.required.clear();
                finding.waiver = Some(Waiver::Exception(name.into()));
            }
            checked.flows.push(flow);
            checked.findings.push(finding);
        }
        let ending = &checked.gate_result();
        report(&Checked {
            paths: &[],
            is_repository: false,
            system,
            gate,
            report: &checked,
            ending,
        })
    }

    #[test]
    fn hundreds_of_flows_fit_a_comment_which_counts_what_it_leaves_out() {
        let markdown = crowded("-app");
        assert_eq!(markdown.matches("\n| ").count(), 1 + MOST_ROWS);
        assert!(markdown.contains("leaves out 870 more flows, and the check fails on 570 of them"));
        let rest = 600 - markdown.matches("\n### ").count();
        assert!(markdown.contains(&format!("More that fail the check ({rest})")));
        assert!(markdown.contains("Accepted (300)"));
        for markdown in [markdown, crowded(&"` | 🌊 ".repeat(300))] {
            assert!((30_000..60_000).contains(&markdown.len()), "{}", markdown.len());
        }
    }

    #[test]
    fn a_name_stays_in_its_cell() {
        let name = r"a|b \| `|` \";
        let markdown = crowded(name);
        let row = Parser::new_ext(&markdown, Options::ENABLE_TABLES)
            .skip_while(|it| *it != Event::Start(Tag::TableRow));
        let cell = row.take_while(|it| *it != Event::End(TagEnd::TableCell)).map(|it| match it {
            Event::Text(text) | Event::Code(text) => text.to_string(),
            _ => String::new(),
        });
        assert!(cell.collect::<String>().ends_with(&format!("{name} (java)")), "{markdown}");
    }

    #[test]
    fn our_own_sentences_stay_as_they_are() {
        let sentence =
            "At 2.0 s, Broker 1's disk fails (no_loss): set \"acks=all\" on 50% of them.";
        assert_eq!(words(sentence), sentence);
        assert_eq!(words("Till (a/b.yml:6)."), "Till (`a/b.yml:6`).");
    }

    #[test]
    fn any_text_is_one_paragraph_of_the_same_words() {
        let pieces = [
            "a", "1", " ", "`", "_", "*", "[", "](", ")", "<b>", "#", "-", ".", "\\", "&lt;", "~",
            "$", "@a", ":", "www.",
        ];
        for code in 0..pieces.len().pow(3) {
            let piece = |place| pieces[code / pieces.len().pow(place) % pieces.len()];
            let text: String = (0..3).map(piece).collect();
            let (markdown, mut shown) = (words(&text), String::new());
            for event in
                Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION)
            {
                match event {
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    Event::Code(it) => shown += &it,
                    Event::Text(it) if !it.contains(['@', '#']) && !it.contains("www.w") => {
                        shown += &it
                    }
                    other => panic!("{text:?} as {markdown:?} has {other:?}"),
                }
            }
            assert_eq!(shown, text.split_whitespace().collect::<Vec<_>>().join(" "), "{markdown}");
        }
    }
}
