//! The HTML that embeds a figure. Whatever the user wrote stays text in it.

use highwater_scenario::{Instant, Scenario, link};

use crate::figure::names;
use crate::playground::Panel;

/// How a figure is to look.
#[derive(Clone, PartialEq)]
pub struct Look {
    /// Where the site is hosted.
    pub site: String,
    pub panels: Vec<Panel>,
    /// Names, as typed.
    pub controls: String,
    pub theme: Option<String>,
    pub autoplay: bool,
    pub at: Instant,
}

/// Room for a verdict or a log to grow as the run goes on.
const SPARE_HEIGHT: i32 = 60;

impl Look {
    /// Those that differ from the element's defaults.
    fn attributes(&self) -> Vec<(&'static str, String)> {
        let panels: Vec<&str> = self.panels.iter().map(|panel| panel.name()).collect();
        let controls = names(&self.controls);
        let attributes = [
            ("panels", (self.panels != Panel::USUAL).then(|| panels.join(","))),
            ("controls", (!controls.is_empty()).then(|| controls.join(","))),
            ("theme", self.theme.clone()),
            ("autoplay", (!self.autoplay).then(|| "false".into())),
            ("at", (self.at != Instant::ZERO).then(|| self.at.to_string())),
        ];
        attributes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    fn address(&self, file: &str) -> String {
        let site = self.site.trim_ascii();
        escape(&format!("{site}{}{file}", if site.ends_with('/') { "" } else { "/" }))
    }
}

pub fn element(look: &Look, scenario: &Scenario) -> String {
    let mut attributes = String::new();
    for (name, value) in look.attributes() {
        attributes += &format!(" {name}=\"{}\"", escape(&value));
    }
    let link = look.address(&format!("#{}", link::encode(scenario, look.at)));
    // Markdown passes a `div` through untouched, up to the first blank line.
    format!(
        "<script type=\"module\" src=\"{}\"></script>\n\
         <div><highwater-playground{attributes}>\n\
         <script type=\"application/toml\">\n{}</script>\n\
         <a href=\"{link}\">{}</a>\n\
         </highwater-playground></div>",
        look.address("embed.js"),
        inline_toml(scenario),
        title(scenario),
    )
}

/// `height` is that of the content, in pixels.
pub fn iframe(look: &Look, scenario: &Scenario, height: i32) -> String {
    let mut file = String::from("embed.html");
    for (name, value) in look.attributes().into_iter().filter(|(name, _)| *name != "at") {
        let joiner = if file.contains('?') { '&' } else { '?' };
        file += &format!("{joiner}{name}={}", percent_encode(&value));
    }
    format!(
        "<iframe src=\"{}#{}\" title=\"{}\" width=\"100%\" height=\"{}\" loading=\"lazy\" \
         frameborder=\"0\"></iframe>",
        look.address(&file),
        link::encode(scenario, look.at),
        title(scenario),
        height + SPARE_HEIGHT,
    )
}

/// With no blank line, and nothing that could end a script or open a comment in it.
fn inline_toml(scenario: &Scenario) -> String {
    let toml = scenario.without_teaching().to_toml();
    let mut inline = String::new();
    for (place, character) in toml.char_indices() {
        match (character, toml.as_bytes().get(place + 1)) {
            // The writer puts `<` only in quoted strings, where an escape means the same.
            ('<', next) if next != Some(&b' ') => inline += "\\u003C",
            ('\n', Some(b'\n')) => {}
            _ => inline.push(character),
        }
    }
    inline
}

fn title(scenario: &Scenario) -> String {
    escape(if scenario.title.is_empty() { "A Highwater figure" } else { &scenario.title })
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\r' | '\n' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn percent_encode(text: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b",.:_-".contains(&byte) {
            encoded.push(byte.into());
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::playground::Work;

    fn look() -> Look {
        Look {
            site: "https://docs.example/hw".into(),
            panels: vec![Panel::Verdict, Panel::Logs],
            controls: "acks, \"&x".into(),
            theme: None,
            autoplay: false,
            at: Instant(12_000_000),
        }
    }

    fn scenario() -> Scenario {
        let title = "</script><!--<script>\n\n\"&é".into();
        Scenario { title, ..Scenario::clone(&Work::opening().scenario) }
    }

    #[test]
    fn the_inline_scenario_reads_back_and_cannot_leave_its_script() {
        let inline = inline_toml(&scenario());
        assert!(!inline.contains('<') && !inline.contains("\n\n"));
        assert_eq!(Scenario::parse(&inline).unwrap(), scenario());
    }

    #[test]
    fn the_element_carries_what_was_chosen() {
        let snippet = element(&look(), &scenario());
        let tag =
            r#"panels="verdict,logs" controls="acks,&quot;&amp;x" autoplay="false" at="12s">"#;
        assert!(snippet.contains(tag), "{snippet}");
        assert!(snippet.contains("src=\"https://docs.example/hw/embed.js\""));
        assert!(!snippet.contains("\n\n"));
    }

    #[test]
    fn the_iframe_carries_it_in_its_address() {
        let snippet = iframe(&look(), &scenario(), 400);
        let query =
            "embed.html?panels=verdict,logs&amp;controls=acks,%22%26x&amp;autoplay=false#v1.";
        assert!(snippet.contains(query), "{snippet}");
        assert_eq!(snippet.matches('<').count(), 2);
    }
}
