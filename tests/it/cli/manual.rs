//! The manual's commands run, and its links and pictures exist.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Folder, Run};
use crate::support::in_repository;

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let pages = paths.flat_map(|path| if path.is_dir() { pages_under(&path) } else { vec![path] });
    pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// The text within each element that `name` gives a name, with that name.
fn texts_of(page: &Path, name: impl Fn(&Tag<'_>) -> Option<String>) -> Vec<(String, String)> {
    let (markdown, mut found) = (fs::read_to_string(page).unwrap(), Vec::<(String, String)>::new());
    let mut end: Option<TagEnd> = None;
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) if name(&tag).is_some() => {
                found.extend(name(&tag).map(|name| (name, String::new())));
                end = Some(tag.to_end());
            }
            Event::End(tag) if end == Some(tag) => end = None,
            Event::Text(text) | Event::Code(text) if end.is_some() => found.last_mut().unwrap().1 += &text,
            _ => {}
        }
    }
    found
}

/// A command's words, of which those in double quotes may have spaces.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('"').enumerate();
    parts.flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }).collect()
}

#[test]
fn the_commands_of_the_tutorial_and_the_guides_run() {
    let guides = pages_under(in_repository("docs/guides").as_ref());
    assert_eq!(guides.len(), 4);
    for page in guides.into_iter().chain([in_repository("docs/tutorial.md").into()]) {
        let folder = Folder::new();
        for file in fs::read_dir(in_repository("docs/guides/files")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path("").join(file.file_name())).unwrap();
        }
        let blocks = texts_of(&page, |tag| match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => Some(language.to_string()),
            _ => None,
        });
        let mut printed = String::new();
        for (language, line) in blocks.iter().flat_map(|(language, code)| code.lines().map(move |it| (language, it))) {
            match (language.as_str(), &words(line)[..]) {
                ("sh", ["fuzzyforge", command, arguments @ ..]) => {
                    let run = Run::of(folder.command(command).args(arguments));
                    assert_eq!(run.status, 0, "{line}: {run:?}");
                    printed += &(run.stdout + &run.stderr);
                }
                ("sh", _) => panic!("{line} in {} cannot be run", page.display()),
                ("text", _) => assert!(printed.contains(line), "{line} is not in {printed}"),
                _ => {}
            }
        }
        assert_ne!(printed, "", "{} has no command", page.display());
    }
}

#[test]
fn every_link_and_picture_leads_somewhere() {
    let anchors = |page: &Path| {
        let headings = texts_of(page, |tag| matches!(tag, Tag::Heading { .. }).then(String::new));
        let kept = |c: &char| c.is_alphanumeric() || "-_".contains(*c);
        let anchor = |(_, text): (String, String)| text.to_lowercase().replace(' ', "-").chars().filter(kept).collect();
        headings.into_iter().map(anchor).collect::<Vec<String>>()
    };
    let mut pages = pages_under(in_repository("docs").as_ref());
    pages.extend(["README.md", "CHANGELOG.md"].map(|page| in_repository(page).into()));
    let (mut broken, mut count) = (Vec::new(), 0);
    for page in pages {
        let links = texts_of(&page, |tag| match tag {
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => Some(dest_url.to_string()),
            _ => None,
        });
        for (link, _) in links.into_iter().filter(|(link, _)| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || (!anchor.is_empty() && !anchors(&target).iter().any(|it| it == anchor)) {
                broken.push(format!("{link} in {}", page.display()));
            }
            count += 1;
        }
    }
    assert!(count > 100 && broken.is_empty(), "{broken:#?}");
}
