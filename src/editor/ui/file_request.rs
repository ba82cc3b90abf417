//! How the user is asked for a file: the title, the folder to start in, the name and the extensions.

use std::path::PathBuf;

use fuzzyforge::internal::data::TABLE_EXTENSIONS;

use crate::editor::session::Session;
use crate::editor::session::storage::Purpose;
use crate::editor::session::tables::TableUse;

/// What a file dialog asks for.
#[derive(Clone)]
pub struct FileRequest {
    pub purpose: Purpose,
    pub title: String,
    pub folder: PathBuf,
    /// The name to suggest, if the file is to be written.
    pub name: Option<String>,
    /// The usual extensions. The first is added to a name that has none.
    pub extensions: Vec<&'static str>,
}

impl FileRequest {
    pub fn new(session: &Session, purpose: Purpose) -> Self {
        let workspace = session.workspace();
        let subject = match &purpose {
            Purpose::SaveAs(plan) => plan.next().and_then(|id| workspace.get(id)),
            Purpose::SavePreviewAs(id) => workspace.get(*id),
            _ => workspace.active(),
        };
        let near = subject.and_then(|document| {
            let table =
                document.table.as_ref().filter(|_| !matches!(purpose, Purpose::SaveAs(_) | Purpose::SavePreviewAs(_)));
            let project = || workspace.home_project(document)?.0.origin().file();
            table.and_then(|table| table.source().path()).or(document.origin().file()).or_else(project)
        });
        let near = near.or(session.settings.recent.first().map(PathBuf::as_path));
        let folder = near.and_then(|path| path.parent()).filter(|folder| folder.is_dir()).map(PathBuf::from);
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let tables = |others: &[&'static str]| [&TABLE_EXTENSIONS, others].concat();
        let (title, name, extensions): (_, _, &[&str]) = match &purpose {
            Purpose::Table(TableUse::Learn) => ("Learn from a table".into(), None, &tables(&["txt"])),
            Purpose::Table(TableUse::FitLog) => ("Fit a plant to a log".into(), None, &tables(&["txt", "log", "dat"])),
            Purpose::Table(TableUse::Rules) => ("Open a table of rules".into(), None, &tables(&["txt", "md"])),
            Purpose::Table(_) => ("Load a table".into(), None, &tables(&["txt"])),
            Purpose::Export(payload) | Purpose::RememberedExport(payload, ..) => {
                ("Export as".into(), Some(payload.stem.clone()), &[payload.extension])
            }
            Purpose::Open => {
                ("Open".into(), None, &[&["json", "fis", "t2fis", "fcl", "fll"], &TABLE_EXTENSIONS[..]].concat())
            }
            Purpose::AddMember(..) => ("Add a system".into(), None, &["json", "fis", "t2fis", "fcl", "fll"]),
            Purpose::Compare(_) => ("Compare with".into(), None, &["json", "fis", "t2fis", "fcl", "fll"]),
            Purpose::SavePreviewAs(_) => {
                ("Save the preview as".into(), subject.map(|it| format!("{}-scenario", it.name())), &["json"])
            }
            Purpose::SaveAs(_) => {
                let (title, name) = subject.map(|document| (document.title(), document.name())).unwrap_or_default();
                (format!("Save {title} as"), Some(name), &["json"])
            }
        };
        let (name, extensions) = (name.map(|stem| format!("{stem}.{}", extensions[0])), extensions.into());
        Self { purpose, title, folder, name, extensions }
    }

    /// The path that a dialog starts with.
    pub fn suggestion(&self) -> PathBuf {
        self.folder.join(self.name.as_deref().unwrap_or(""))
    }

    /// The dialog's file filters, each with its caption. A file of any name may be opened.
    ///
    /// On macOS the filters are merged into one list of extensions in which `*` is no wildcard, so
    /// the only way to allow every file there is to have none.
    pub fn filters(&self, is_macos: bool) -> Vec<(String, &[&'static str])> {
        let usual = (self.extensions.join(", "), &self.extensions[..]);
        match self.name {
            Some(_) => vec![usual],
            None if is_macos => Vec::new(),
            None => vec![usual, ("All files".into(), &["*"])],
        }
    }

    /// `path`, with the usual extension if it is to be written and has none. The end of
    /// `Oven v1.2` or `Mr. Orc` is part of the name.
    pub fn complete(&self, path: PathBuf) -> PathBuf {
        let is_extension = |end: &str| end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric);
        let has_one = path.extension().is_some_and(|end| is_extension(&end.to_string_lossy()));
        if self.name.is_none() || has_one { path } else { path.with_added_extension(self.extensions[0]) }
    }
}
