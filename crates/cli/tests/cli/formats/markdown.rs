use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{AWKWARD, REPORTS};

/// What a reader sees.
#[derive(Default)]
struct Page {
    rows: Vec<Vec<String>>,
    text: String,
    /// What is not set as code.
    prose: String,
    html: String,
    links: Vec<String>,
}

fn page(markdown: &str) -> Page {
    let (mut page, mut start, mut is_code) = (Page::default(), 0, false);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::TableRow | Tag::TableHead) => page.rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => start = page.text.len(),
            Event::End(TagEnd::TableCell) => {
                page.rows.last_mut().unwrap().push(page.text[start..].into());
            }
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => is_code = !is_code,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.to_string());
            }
            Event::Html(it) | Event::InlineHtml(it) => page.html += &it,
            Event::Code(it) => page.text += &it,
            Event::Text(it) => {
                page.text += &it;
                page.prose += if is_code { "" } else { &it };
            }
            _ => {}
        }
    }
    page
}

#[test]
fn users_text_is_shown_and_makes_no_markup_mention_or_link() {
    let markdown = &REPORTS["markdown"];
    let page = page(markdown);
    assert!(page.text.contains(&format!("::error::{AWKWARD}")), "{markdown}");
    assert!(!page.prose.contains(['@', '<', '#', '`', '|']), "{}", page.prose);
    let is_ours = |it: &str| it.contains("details") || it.starts_with("<summary>");
    assert!(page.html.lines().all(is_ours), "{}", page.html);
    let is_play = |it: &String| it.starts_with("https://play.example/a%20%28b%29/#");
    assert!(!page.links.is_empty() && page.links.iter().all(is_play), "{:?}", page.links);

    assert_eq!(page.rows[0][..3], ["Application", "Topic", "Loss"]);
    let loss = |name: &str| &page.rows.iter().find(|it| it[0].starts_with(name)).unwrap()[1..3];
    // Import has already taken the signs out of an application's name.
    assert_eq!(loss("-a-b- -c--d- -script- -octocat"), ["orders", "broken"]);
    assert_eq!(loss("till"), ["orders", "broken, accepted"]);
    assert_eq!(loss("vague"), ["orders", "not judged"]);
    for words in ["your 200 records a second", "+      acks: all\n", "[assume]\n", "is stale"] {
        assert!(page.text.contains(words), "{words}\n{markdown}");
    }
}
