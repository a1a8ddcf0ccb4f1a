//! The manual as a site that opens from a folder: the README and each page of `docs`.

mod page;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::layout;
use page::Page;

const TEMPLATE: &str = include_str!("template.html");
const INDEX: &str = "index.html";

/// The site's files, by their paths. It fails on a link that leads nowhere.
pub fn build() -> Result<BTreeMap<String, Vec<u8>>> {
    let docs = layout::root().join("docs");
    let readme = layout::read(&layout::root().join("README.md"))?;
    let mut pages = BTreeMap::from([(INDEX.to_owned(), Page::render(&readme, "docs/"))]);
    let mut files = BTreeMap::new();
    for path in layout::files(&docs)? {
        if layout::has_extension(&path, "md") {
            let name = layout::relative(&path.with_extension("html"), &docs);
            pages.insert(name, Page::render(&layout::read(&path)?, ""));
        } else {
            files.insert(layout::relative(&path, &docs), fs::read(&path)?);
        }
    }
    let broken = broken_links(&pages, |name| files.contains_key(name));
    ensure!(broken.is_empty(), "the manual has links that lead nowhere: {}", broken.join("; "));

    let contents = contents(&readme, &pages)?;
    for (name, page) in &pages {
        let link = format!("href=\"{name}\"");
        let contents = contents.replace(&link, &format!("{link} aria-current=\"page\""));
        let html = TEMPLATE.replace("{title}", &page.title).replace("{contents}", &contents);
        files.insert(name.clone(), html.replace("{body}", &page.body).into_bytes());
    }
    Ok(files)
}

fn broken_links(pages: &BTreeMap<String, Page>, is_file: impl Fn(&str) -> bool) -> Vec<String> {
    let mut broken = Vec::new();
    for (name, page) in pages {
        for link in &page.links {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = pages.get(if file.is_empty() { name.as_str() } else { file });
            let has_anchor = |page: &Page| anchor.is_empty() || page.anchors.contains(anchor);
            if !target.map_or(is_file(file), has_anchor) {
                broken.push(format!("{link} in {name}"));
            }
        }
    }
    broken
}

/// The list beside each page: the rows of the README's table, and then any page that they leave out.
fn contents(readme: &str, pages: &BTreeMap<String, Page>) -> Result<String> {
    let (_, table) = readme.split_once("## Manual").context("the README has no \"Manual\"")?;
    let rows = table.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
    let mut html = String::new();
    for (heading, links) in rows.filter(|row| row.1.contains("](")) {
        let list =
            format!("## {heading}\n- {}", links.trim_end_matches('|').replace(" · ", "\n- "));
        html += &Page::render(&list, "docs/").body.replace(" id=", " class=");
    }
    let is_left_out = |name: &String| name != INDEX && !html.contains(&format!("\"{name}\""));
    let mut more = String::new();
    for (name, page) in pages.iter().filter(|(name, _)| is_left_out(name)) {
        writeln!(more, "<li><a href=\"{name}\">{}</a></li>", page.title)?;
    }
    Ok(if more.is_empty() { html } else { format!("{html}<h2>More</h2>\n<ul>\n{more}</ul>") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_of_the_manual_leads_somewhere() {
        assert!(build().unwrap().contains_key("tutorial.html"));
    }

    #[test]
    fn a_missing_page_heading_and_picture_are_each_named() {
        let text = "# A `b`, c\n[1](a.md#a-b-c) [2](#d) [3](e.md) ![4](f.png) ![5](g.png)";
        let pages = BTreeMap::from([("a.html".to_owned(), Page::render(text, ""))]);
        let broken = broken_links(&pages, |name| name == "g.png");
        assert_eq!(broken, ["#d in a.html", "e.html in a.html", "f.png in a.html"]);
    }
}
