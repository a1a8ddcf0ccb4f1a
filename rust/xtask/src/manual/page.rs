//! One page of Markdown, as HTML.

use std::collections::BTreeSet;

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd, html};

/// The site lies in a folder of the addon.
const ADDON: &str = "addons/goap/";

#[derive(Default)]
pub struct Page {
    /// Its first heading, as HTML with no tags.
    pub title: String,
    pub body: String,
    pub anchors: BTreeSet<String>,
    /// Its links and pictures within the site.
    pub links: Vec<String>,
}

impl Page {
    /// `docs` is how the page's links to the manual's folder begin.
    pub fn render(markdown: &str, docs: &str) -> Self {
        let mut page = Self::default();
        let mut events: Vec<_> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
        let mut is_unlinked = false;
        for index in 0..events.len() {
            let (event, rest) = events[index..].split_first_mut().expect("it is in range");
            match event {
                Event::Start(Tag::Heading { id, .. }) => *id = Some(page.note_heading(rest).into()),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    match page.note_link(dest_url, docs) {
                        Some(address) => *dest_url = address.into(),
                        None => (*event, is_unlinked) = (Event::Text("".into()), true),
                    }
                }
                Event::End(TagEnd::Link) if is_unlinked => {
                    (*event, is_unlinked) = (Event::Text("".into()), false);
                }
                _ => {}
            }
        }
        html::push_html(&mut page.body, events.into_iter());
        page
    }

    /// Gives the heading that these events begin the anchor that GitHub would.
    fn note_heading(&mut self, events: &[Event<'_>]) -> String {
        let inside = events.iter().take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))));
        let words = inside.filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(&**text),
            _ => None,
        });
        let text: String = words.collect();
        if self.title.is_empty() {
            html::push_html(&mut self.title, [Event::Text(CowStr::from(&*text))].into_iter());
        }
        let mut anchor = text.to_lowercase().replace(' ', "-");
        anchor.retain(|it| it.is_alphanumeric() || "-_".contains(it));
        self.anchors.insert(anchor.clone());
        anchor
    }

    /// Where a link leads from the site. `None` for a part of the source that the zip lacks.
    fn note_link(&mut self, address: &str, docs: &str) -> Option<String> {
        if address.contains("://") {
            return Some(address.into());
        }
        let within = address.strip_prefix(docs).filter(|it| !it.starts_with("../"));
        let Some(within) = within.or(address.starts_with('#').then_some(address)) else {
            return Some(format!("../{}", address.trim_start_matches("../").strip_prefix(ADDON)?));
        };
        self.links.push(within.replace(".md", ".html"));
        self.links.last().cloned()
    }
}
