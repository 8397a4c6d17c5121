//! The HTML that embeds a figure. Whatever the user wrote stays text in it.

use highwater_scenario::Scenario;

use crate::figure::{Attributes, names};
use crate::playground::Work;

/// How a figure is to look.
#[derive(Clone, PartialEq)]
pub struct FigureLook {
    /// Where the site is hosted.
    pub site: String,
    pub theme: Option<String>,
    pub attributes: Attributes,
}

impl FigureLook {
    /// Those that differ from the element's defaults.
    fn attributes(&self) -> Vec<(&'static str, String)> {
        let it = &self.attributes;
        let list = |list: &Option<String>| list.as_deref().map(|list| names(list).join(","));
        let attributes = [
            ("panels", list(&it.panels)),
            ("controls", list(&it.controls).filter(|list| !list.is_empty())),
            ("compare", list(&it.compare)),
            ("readonly", it.readonly.then(String::new)),
            ("theme", self.theme.clone()),
            ("autoplay", (!it.autoplay).then(|| "false".into())),
            ("at", it.at.clone()),
            ("from", it.from.clone()),
            ("to", it.to.clone()),
        ];
        attributes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    fn address(&self, file: &str) -> String {
        let site = self.site.trim_ascii();
        escape(&format!("{site}{}{file}", if site.ends_with('/') { "" } else { "/" }))
    }
}

/// `shown` is what the attributes make of `work`, for the link that stands in for the figure.
pub fn element(look: &FigureLook, work: &Work, shown: &Work) -> String {
    let mut attributes = look.attributes();
    let inline = work.as_file().map(|file| inline_toml(&file));
    let inline =
        inline.map(|toml| format!("<script type=\"application/toml\">\n{toml}</script>\n"));
    attributes.extend(inline.is_none().then(|| ("link", work.link())));
    let attribute = |(name, value): &(&str, String)| match value.is_empty() {
        true => format!(" {name}"),
        false => format!(" {name}=\"{}\"", escape(value)),
    };
    // Markdown passes a `div` through untouched, up to the first blank line.
    format!(
        "<script type=\"module\" src=\"{}\"></script>\n\
         <div><highwater-playground{}>\n\
         {}<a href=\"{}\">{}</a>\n\
         </highwater-playground></div>",
        look.address("embed.js"),
        attributes.iter().map(attribute).collect::<String>(),
        inline.unwrap_or_default(),
        look.address(&format!("#{}", shown.link())),
        title(&work.scenario),
    )
}

/// `height` is in pixels.
pub fn iframe(look: &FigureLook, work: &Work, height: i32) -> String {
    let mut file = String::from("embed.html");
    for (name, value) in look.attributes() {
        let joiner = if file.contains('?') { '&' } else { '?' };
        file += &format!("{joiner}{name}={}", percent_encode(&value));
    }
    format!(
        "<iframe src=\"{}#{}\" title=\"{}\" width=\"100%\" height=\"{height}\" loading=\"lazy\" \
         frameborder=\"0\"></iframe>",
        look.address(&file),
        work.link(),
        title(&work.scenario),
    )
}

/// With no blank line, and nothing that could end a script or open a comment in it.
fn inline_toml(scenario: &Scenario) -> String {
    let toml = scenario.to_toml();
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

    fn look() -> FigureLook {
        let attributes = Attributes {
            panels: Some("verdict logs".into()),
            controls: Some("acks, \"&x".into()),
            at: Some("12s".into()),
            readonly: true,
            ..Attributes::default()
        };
        FigureLook { site: "https://docs.example/hw".into(), theme: None, attributes }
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
    fn every_lesson_reads_back_from_its_inline_scenario() {
        let lessons = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../static/lessons"));
        let paths = lessons.unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|it| it == "toml")) {
            let file = Scenario::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
            let inline = inline_toml(&Work::of(file.clone()).as_file().unwrap());
            assert!(!inline.contains("\n\n"), "{path:?}");
            assert_eq!(Scenario::parse(&inline).unwrap(), file, "{path:?}");
        }
    }

    #[test]
    fn the_element_carries_what_was_chosen() {
        let work = Work::of(scenario());
        let snippet = element(&look(), &work, &work);
        let tag = r#"panels="verdict,logs" controls="acks,&quot;&amp;x" readonly autoplay="false" at="12s">"#;
        assert!(snippet.contains(tag), "{snippet}");
        assert!(snippet.contains("src=\"https://docs.example/hw/embed.js\""));
        assert!(!snippet.contains("\n\n"));
    }

    #[test]
    fn the_iframe_carries_it_in_its_address() {
        let snippet = iframe(&look(), &Work::of(scenario()), 400);
        let query = "embed.html?panels=verdict,logs&amp;controls=acks,%22%26x&amp;readonly=&amp;autoplay=false&amp;at=12s#v1.";
        assert!(snippet.contains(query), "{snippet}");
        assert_eq!(snippet.matches('<').count(), 2);
    }
}
