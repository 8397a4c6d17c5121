//! Undoes what terminals, editors and chat tools do to a file, keeping its line numbers.

use crate::Place;

/// A stretch of a file that is in one format.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub file: &'a str,
    /// The name of the file that the text came from, which a pasted `cat` may give. Only a hint.
    pub name: &'a str,
    pub first_line: u32,
    pub text: &'a str,
}

impl<'a> Part<'a> {
    /// The place of the part's line `index`, counted from 0.
    pub fn place(&self, index: usize) -> Place {
        Place { file: self.file.into(), line: self.first_line + index as u32 }
    }

    /// The last component of `name`, in lower case.
    pub fn base_name(&self) -> String {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase()
    }

    /// That without its extension.
    pub fn stem(&self) -> String {
        let name = self.base_name();
        name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).into()
    }
}

/// Plain newlines, spaces and quotes, and no colour codes.
pub fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' => {
                // Copying a Windows file in text mode doubles the carriage return.
                if chars.clone().take(2).eq(['\r', '\n']) {
                    chars.next();
                }
                chars.next_if_eq(&'\n');
                cleaned.push('\n');
            }
            '\u{1b}' if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|c| c.is_ascii_digit() || *c == ';').is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            }
            '\u{a0}' | '\u{2007}' | '\u{202f}' => cleaned.push(' '),
            '\u{201c}' | '\u{201d}' => cleaned.push('"'),
            '\u{2018}' | '\u{2019}' => cleaned.push('\''),
            '\u{200b}' | '\u{feff}' | '\u{1a}' => {}
            _ => cleaned.push(c),
        }
    }
    cleaned
}

/// Splits a terminal session or a Markdown page at its prompts and fences. A typed command is a
/// part of its own, since `kafka-topics --create` holds settings too.
pub fn parts<'a>(file: &'a str, text: &'a str) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    let (mut name, mut first_line, mut start) = (file, 1, 0);
    let mut lines = text.split_inclusive('\n').zip(1..);
    let mut end = 0;
    while let Some((line, mut number)) = lines.next() {
        let line_start = end;
        end += line.len();
        let command = typed_command(line);
        let title = line.strip_prefix("==> ").and_then(|rest| rest.trim_end().strip_suffix(" <=="));
        if command.is_none() && title.is_none() && !line.starts_with("```") {
            continue;
        }
        parts.push(Part { file, name, first_line, text: &text[start..line_start] });
        name = title.unwrap_or(file);
        if let Some(command) = command {
            let (command_start, command_line) = (end - command.len(), number);
            while text[..end].trim_end_matches([' ', '\n']).ends_with('\\')
                && let Some((more, more_number)) = lines.next()
            {
                (end, number) = (end + more.len(), more_number);
                if more.trim().is_empty() {
                    break;
                }
            }
            let text = &text[command_start..end];
            if text.contains("--create") || text.contains("KAFKA_") || sets_up_console(text) {
                parts.push(Part { file, name, first_line: command_line, text });
            }
            name = text.split_whitespace().next_back().unwrap_or(file);
        }
        (first_line, start) = (number + 1, end);
    }
    parts.push(Part { file, name, first_line, text: &text[start..] });
    parts.retain(|part| !part.text.trim().is_empty());
    parts
}

/// Whether it runs a console client with settings of its own, and not just to look at a topic.
fn sets_up_console(command: &str) -> bool {
    let options = ["-acks", "-retries", "r-property", "--command-property", "--isolation-level"];
    command.contains("kafka-console-") && options.iter().any(|it| command.contains(it))
}

/// What follows a shell's prompt, if the line starts with one.
fn typed_command(line: &str) -> Option<&str> {
    if let Some(command) = ["$ ", "% ", "❯ ", "➜ "].iter().find_map(|sign| line.strip_prefix(sign))
    {
        return Some(command);
    }
    if ["PS ", "> cat ", "> type "].iter().any(|start| line.starts_with(start))
        || line.get(1..3) == Some(":\\")
    {
        return line.split_once('>').map(|(_, command)| command);
    }
    let sign = line.find(['$', '#', '%'])?;
    let (prompt, command) = (&line[..sign], &line[sign + 1..]);
    // A comment starts with `#` too, so that sign needs a user or a shell's name before it.
    let is_marked = line[sign..].starts_with('$') || prompt.contains('@') || prompt.contains("sh-");
    let is_prompt = is_marked
        && !prompt.starts_with([' ', '\t'])
        && !prompt.contains('=')
        && !prompt.contains(": ")
        && prompt.split_whitespace().count() <= 4
        && command.chars().next().is_none_or(char::is_whitespace);
    is_prompt.then_some(command)
}
