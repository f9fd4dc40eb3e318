//! Turning pages of the manual into HTML, with anchors and with links that work on the site.

use botyard_core::text::unique_name;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::files;

/// One or more pages of the manual on one page of the site.
#[derive(Default)]
pub struct Document {
    pages: Vec<Markup>,
    headings: Vec<Heading>,
}

struct Heading {
    level: HeadingLevel,
    text: String,
    anchor: String,
}

impl Document {
    pub fn new(markdown_pages: &[&str]) -> Self {
        let mut document = Self::default();
        for markdown in markdown_pages {
            document.add_page(markdown);
        }
        document
    }

    pub fn title(&self) -> &str {
        self.headings.first().map_or("Manual", |heading| &heading.text)
    }

    /// The pages beside a list of their headings. `first` comes before them.
    pub fn render(&self, first: Markup) -> Markup {
        html! {
            .manual {
                div { (first) @for page in &self.pages { section.prose { (page) } } }
                aside aria-label="Contents" {
                    @for heading in &self.headings {
                        @if heading.level <= HeadingLevel::H2 {
                            a.title[heading.level == HeadingLevel::H1]
                                href={ "#" (heading.anchor) } { (heading.text) }
                        }
                    }
                }
            }
        }
    }

    fn add_page(&mut self, markdown: &str) {
        let mut events = Vec::from_iter(Parser::new_ext(markdown, Options::ENABLE_TABLES));
        for index in 0..events.len() {
            if let Event::Start(Tag::Heading { level, .. }) = events[index] {
                let anchor = self.add_heading(level, heading_text(&events[index..]));
                if let Event::Start(Tag::Heading { id, .. }) = &mut events[index] {
                    *id = Some(anchor.into());
                }
            }
        }
        let mut rendered = String::new();
        pulldown_cmark::html::push_html(&mut rendered, for_the_site(events).into_iter());
        self.pages.push(PreEscaped(rendered));
    }

    /// Notes a heading, and gives it the anchor that GitHub would, as the manual's links expect.
    fn add_heading(&mut self, level: HeadingLevel, text: String) -> String {
        let mut slug = text.to_lowercase().replace(' ', "-");
        slug.retain(|character| character.is_alphanumeric() || "-_".contains(character));
        let is_taken = |anchor: &str| self.headings.iter().any(|other| other.anchor == anchor);
        let anchor = unique_name(&slug, is_taken);
        self.headings.push(Heading { level, text, anchor: anchor.clone() });
        anchor
    }
}

/// The text of the heading with which these events begin.
fn heading_text(events: &[Event]) -> String {
    let mut text = String::new();
    for event in events {
        match event {
            Event::Text(part) | Event::Code(part) => text += part,
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    text
}

/// Points links and pictures at the site, and lets wide tables scroll. A link to what the site
/// does not serve, such as Botyard's source, becomes plain text.
fn for_the_site(events: Vec<Event>) -> Vec<Event> {
    let mut adapted = Vec::new();
    let mut is_in_dropped_link = false;
    for mut event in events {
        match &mut event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                let Some(target) = site_target(dest_url) else {
                    is_in_dropped_link = true;
                    continue;
                };
                *dest_url = target.into();
            }
            Event::End(TagEnd::Link) if is_in_dropped_link => {
                is_in_dropped_link = false;
                continue;
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                *dest_url = site_target(dest_url).unwrap_or_default().into();
            }
            Event::Start(Tag::Table(_)) => {
                adapted.push(Event::Html("<div class=\"scrolls\">".into()));
            }
            Event::End(TagEnd::Table) => {
                adapted.push(event);
                adapted.push(Event::Html("</div>".into()));
                continue;
            }
            _ => {}
        }
        adapted.push(event);
    }
    adapted
}

fn site_target(target: &str) -> Option<String> {
    if target.starts_with('#') || target.contains("://") {
        return Some(target.to_owned());
    }
    let (path, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
    Some(files::site_path(path)? + anchor)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(markdown: &str) -> String {
        Document::new(&[markdown]).pages.remove(0).into_string()
    }

    #[test]
    fn links_and_pictures_lead_to_the_site_or_become_text() {
        let page = rendered("[a](bots.md#logs) [b](../src/main.rs) ![c](pictures/ants.png)");
        let link = r#"<a href="/manual/bots#logs">a</a>"#;
        let picture = r#"<img src="/manual/pictures/ants.png" alt="c" />"#;
        assert_eq!(page, format!("<p>{link} b {picture}</p>\n"));
    }

    #[test]
    fn each_heading_has_an_anchor_of_its_own() {
        let page = rendered("## A bot's `bot.toml`\n## Maps\n## Maps");
        for anchor in ["a-bots-bottoml", "maps", "maps-2"] {
            assert!(page.contains(&format!("<h2 id=\"{anchor}\">")), "{page}");
        }
    }
}
