//! Every link in the manual and the README leads somewhere, both in the book and among the plain files.

#[path = "../pages.rs"]
mod pages;

use std::collections::{BTreeMap, BTreeSet};

use pages::Page;
use pulldown_cmark::{Event, Tag, TagEnd};

/// The anchors of a page's headings, as GitHub and mdBook make them.
fn anchors(page: &Page) -> BTreeSet<String> {
    let mut anchors = BTreeSet::new();
    let mut heading = String::new();
    for (event, _) in page.events() {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => {
                let mut name = heading.to_lowercase().replace(' ', "-");
                name.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
                let mut candidates = [name.clone()].into_iter().chain((1..).map(|count| format!("{name}-{count}")));
                anchors.insert(candidates.find(|candidate| !anchors.contains(candidate)).unwrap());
            }
            _ => {}
        }
    }
    anchors
}

/// A link within the repository.
struct Link {
    line: usize,
    /// From the root of the repository.
    path: String,
    anchor: Option<String>,
}

fn links(page: &Page) -> impl Iterator<Item = Link> {
    page.events().filter_map(|(event, line)| {
        let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { return None };
        let (file, anchor) = dest_url.split_once('#').map_or((&*dest_url, None), |(file, anchor)| (file, Some(anchor)));
        let mut path: Vec<&str> = page.path.split('/').collect();
        if !file.is_empty() {
            path.pop();
            for part in file.split('/') {
                if part != ".." || path.pop().is_none() {
                    path.push(part);
                }
            }
        }
        (!dest_url.contains("://")).then(|| Link { line, path: path.join("/"), anchor: anchor.map(str::to_owned) })
    })
}

fn broken_links(pages: &[Page]) -> Vec<String> {
    let anchors: BTreeMap<_, _> = pages.iter().map(|page| (&page.path, anchors(page))).collect();
    let mut faults = Vec::new();
    for page in pages {
        for Link { line, path, anchor } in links(page) {
            let fault = if page.path.starts_with("docs/") && !path.starts_with("docs/") {
                "is outside the book; name it without a link".to_owned()
            } else if !anchors.contains_key(&path) && !pages::repository().join(&path).exists() {
                "does not exist".to_owned()
            } else if let Some(anchor) =
                anchor.filter(|anchor| !anchors.get(&path).is_some_and(|all| all.contains(anchor)))
            {
                format!("has no heading #{anchor}")
            } else {
                continue;
            };
            faults.push(format!("{}:{line}: {path} {fault}", page.path));
        }
    }
    faults
}

#[test]
fn every_link_leads_somewhere() {
    let faults = broken_links(&pages::all());
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_summary_lists_every_page() {
    let pages = pages::all();
    let summary = pages.iter().find(|page| page.path == "docs/SUMMARY.md").unwrap();
    let listed: BTreeSet<_> = links(summary).map(|link| link.path).chain([summary.path.clone()]).collect();
    let missing: Vec<_> = pages
        .iter()
        .map(|page| &page.path)
        .filter(|path| path.starts_with("docs/") && !listed.contains(*path))
        .collect();
    assert!(missing.is_empty(), "docs/SUMMARY.md lacks {missing:?}");
}

/// A heading that is reworded would otherwise lose its phrases without a sign.
#[test]
fn every_topic_of_the_search_has_its_section() {
    let anchors: BTreeMap<_, _> = pages::all().iter().map(|page| (page.path.clone(), anchors(page))).collect();
    let topics = std::fs::read_to_string(pages::repository().join("docs/search/topics.js")).unwrap();
    let (mut page, mut sections) = (String::new(), Vec::new());
    for (key, value) in topics.lines().filter_map(|line| line.trim().strip_prefix('"')?.split_once("\":")) {
        if value.ends_with('{') {
            page = format!("docs/{key}.md");
        } else {
            sections.push((page.clone(), key));
        }
    }
    assert!(!sections.is_empty());
    sections.retain(|(page, anchor)| !anchors.get(page).is_some_and(|all| all.contains(*anchor)));
    assert!(sections.is_empty(), "docs/search/topics.js names headings that do not exist: {sections:#?}");
}

#[test]
fn each_kind_of_broken_link_is_found() {
    let page = |path: &str, text: &str| Page { path: path.to_owned(), text: text.to_owned() };
    let pages = [
        page("docs/a/one.md", "# The `asm!` macro\n## Twice\n## Twice\n[a](#the-asm-macro) [b](#twice-1)"),
        page("docs/b/two.md", "[a](../a/one.md#twice)\n[b](../a/one.md#thrice)\n![c](gone.png)\n[d](../../README.md)"),
    ];
    let expected = [
        "docs/b/two.md:2: docs/a/one.md has no heading #thrice",
        "docs/b/two.md:3: docs/b/gone.png does not exist",
        "docs/b/two.md:4: README.md is outside the book; name it without a link",
    ];
    assert_eq!(broken_links(&pages), expected);
}
