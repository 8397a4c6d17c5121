//! A check's report as GitHub Actions' workflow commands, which become annotations.

use highwater_scenario::text::is_active;

use super::blocks::Block;
use super::notice::{self, Level, Notice};
use super::{Checked, text};

/// The runner cuts a message at 4,096 characters.
const MOST_BYTES: usize = 4_000;
const CUT: &str = "… The rest is in --format text.";

pub fn report(checked: &Checked) -> String {
    let mut lines: Vec<String> = notice::all(checked).iter().map(command).collect();
    let headline = format!("Highwater: {}", text::headline(checked.report));
    // The runner obeys `::` at the start of a line, and `##[` anywhere in one that is no command.
    lines.extend(
        [&headline, &checked.ending.sentence].map(|it| notice::line(it).replace("##[", "## [")),
    );
    lines.join("\n")
}

fn command(notice: &Notice) -> String {
    let kind = match notice.level {
        Level::Fails => "error",
        Level::Warns => "warning",
        Level::Accepted => "notice",
    };
    let place = &notice.places[0];
    let (file, title) = (property(&place.file), property(&format!("Highwater {}", notice.label)));
    format!(
        "::{kind} file={file},line={},title={title}::{}",
        place.line.max(1),
        data(&body(notice))
    )
}

/// Whole lines, so that no link is cut. The link is kept before the lines above it.
fn body(notice: &Notice) -> String {
    let mut lines = notice.lines();
    let size = |lines: &[String]| lines.iter().map(|it| it.len() + 1).sum::<usize>();
    if size(&lines) > MOST_BYTES {
        let has_link = matches!(notice.blocks.last(), Some(Block::Link(_)));
        let link = lines.pop_if(|_| has_link).filter(|it| it.len() < MOST_BYTES / 2);
        let end: Vec<String> = [CUT.to_owned()].into_iter().chain(link).collect();
        while lines.len() > 1 && size(&lines) + size(&end) > MOST_BYTES {
            lines.pop();
        }
        lines.extend(end);
    }
    lines.join("\n")
}

fn data(text: &str) -> String {
    let text = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    text.replace(|c| is_active(c) && c != '\t', "\u{FFFD}")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_loses_whole_lines_and_keeps_its_link() {
        let link = format!("https://example.org/#{}", "A".repeat(900));
        let notice = Notice {
            rule: "no_loss",
            level: Level::Fails,
            label: String::new(),
            title: "It can lose records.".into(),
            blocks: vec![Block::Code("diff", vec!["+".repeat(100); 60]), Block::Link(link.clone())],
            places: Vec::new(),
            waiver: None,
            fingerprint: String::new(),
            finding: None,
        };
        let body = body(&notice);
        assert!((MOST_BYTES - 200..MOST_BYTES).contains(&body.len()));
        assert!(body.ends_with(&format!("  {}\n{CUT}\nPlay it: {link}", "+".repeat(100))));
    }
}
