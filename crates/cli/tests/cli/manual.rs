//! The output that the manual shows is the command's own.
//!
//! In a `console` block, a line of `...` stands for any lines, and `[..]` for any text in a line.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use snapbox::{Assert, IntoData};
use tempfile::TempDir;

use crate::{ROOT, highwater_in, read};

fn console_blocks(page: &str) -> Vec<String> {
    let mut events = Parser::new(page);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if event == Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced("console".into()))) {
            let texts = events.by_ref().map_while(|event| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            });
            blocks.push(texts.collect());
        }
    }
    blocks
}

/// The shell of someone who follows one page from top to bottom.
struct Terminal {
    folder: PathBuf,
    /// Stands for `/tmp`.
    scratch: TempDir,
    exit_code: Option<i32>,
}

impl Terminal {
    fn new() -> Self {
        Self { folder: ROOT.into(), scratch: tempfile::tempdir().unwrap(), exit_code: None }
    }

    /// Runs the block's commands in turn, and says how each differs from what the block shows.
    fn differences(&mut self, block: &str) -> Vec<String> {
        let block = format!("\n{block}");
        let differences = block.split("\n$ ").skip(1).filter_map(|example| {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = self.run(command, shown);
            let (printed, shown) = (printed.trim_end().into_data(), shown.trim_end().into_data());
            let compared = Assert::new().normalize_paths(false).try_eq(None, printed, shown);
            compared.err().map(|difference| format!("$ {command}\n{difference}"))
        });
        differences.collect()
    }

    fn run(&mut self, command: &str, shown: &str) -> String {
        let temporary = |path: &str| self.scratch.path().join(path.strip_prefix("/tmp/").unwrap());
        match command.split(' ').collect::<Vec<_>>()[..] {
            ["highwater", ref arguments @ ..] => {
                let output = highwater_in(&self.folder, &arguments.join(" "), "");
                self.exit_code = Some(output.code);
                return output.stdout + &output.stderr;
            }
            ["echo", "$?"] => return self.exit_code.take().unwrap().to_string(),
            // The page shows a file that its reader has just written.
            ["cat", file] if self.folder != Path::new(ROOT) => {
                fs::write(self.folder.join(file), shown).unwrap();
                return shown.to_owned();
            }
            ["cp", "-r", from, to] => copy(&self.folder.join(from), &temporary(to)),
            ["cd", folder] => self.folder = temporary(folder),
            _ => panic!("`{command}` cannot be tested; put it in an `sh` block"),
        }
        String::new()
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

#[test]
fn every_command_prints_what_the_manual_shows() {
    let docs = fs::read_dir(format!("{ROOT}/docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let (mut blocks, mut outdated) = (0, String::new());
    for page in docs.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]) {
        let mut terminal = Terminal::new();
        for block in console_blocks(&read(&page)) {
            blocks += 1;
            outdated
                .extend(terminal.differences(&block).iter().map(|it| format!("{page}: {it}\n")));
        }
    }
    assert!(blocks >= 10, "only {blocks} examples were found");
    assert!(outdated.is_empty(), "{outdated}");
}

#[test]
fn wrong_output_and_a_wrong_exit_code_are_both_noticed() {
    let differences = |block: &str| Terminal::new().differences(block);
    let block = "$ highwater --version\nhighwater [..]\n$ echo $?\n0\n";
    assert_eq!(differences(block), [""; 0]);
    assert_eq!(differences(&block.replace("\nhighwater", "\nlowwater")).len(), 1);
    assert_eq!(differences(&block.replace('0', "1")).len(), 1);
}

#[test]
fn the_scenarios_that_the_manual_prints_are_those_that_it_runs() {
    let settings = |file: &str| read(file).split_once('\n').unwrap().1.to_owned();
    assert!(settings("docs/examples/tutorial.toml").starts_with(&settings("static/opening.toml")));
    let lesson = read("docs/examples/first-lesson.toml");
    for (page, printed) in [
        ("docs/operations.md", read("docs/examples/roll.toml").as_str()),
        ("docs/teach.md", &lesson[lesson.find("[lesson]").unwrap()..]),
    ] {
        let page = read(page);
        assert!(printed.lines().all(|line| page.contains(line)), "{printed}");
    }
}
