//! Which files the paths lead to. One that was named must be read; one that was found in a folder may be skipped.

use std::path::{Path, PathBuf};

use super::{Body, Entry, Host, Trouble};
use crate::Error;
use crate::source::{Order, Source};

pub(super) const DEFAULT_POLICY: &str = "aksplain.toml";
/// Each stays open, and some systems let a process have only 256.
const PAGED_FILES: usize = 100;

#[derive(Default)]
pub(super) struct Inputs {
    files: Vec<File>,
    /// A sentence for each entry of a folder that was not read.
    skipped: Vec<String>,
    /// Of the files in a folder, only rule files are read.
    wants_rules: bool,
    /// How many more files can be paged.
    pages_left: usize,
}

struct File {
    name: String,
    content: Content,
    was_named: bool,
}

enum Content {
    Bytes(Vec<u8>),
    Paged(Body<'static>),
}

impl Inputs {
    pub fn read(host: &dyn Host, paths: &[PathBuf]) -> Result<Self, Trouble> {
        Self::default().with(host, paths)
    }

    /// The same, but a large file can stay on its disk.
    pub fn read_paged(host: &dyn Host, paths: &[PathBuf]) -> Result<Self, Trouble> {
        Self { pages_left: PAGED_FILES, ..Self::default() }.with(host, paths)
    }

    fn with(mut self, host: &dyn Host, paths: &[PathBuf]) -> Result<Self, Trouble> {
        if paths.is_empty() {
            self.add_named(host, Path::new("-"))?;
        }
        paths.iter().try_for_each(|path| self.add_named(host, path))?;
        Ok(self)
    }

    fn content(&mut self, host: &dyn Host, path: &Path) -> Result<Content, String> {
        match (self.pages_left > 0).then(|| super::paged(host.open(path)?)).flatten() {
            Some(body) => {
                self.pages_left -= 1;
                Ok(Content::Paged(body))
            }
            None => host.read(Some(path)).map(Content::Bytes),
        }
    }

    /// The files that are named, and the TOML files in the folders that are.
    pub fn read_rules(host: &dyn Host, paths: &[PathBuf]) -> Result<Self, Trouble> {
        let mut inputs = Self { wants_rules: true, ..Self::default() };
        paths.iter().try_for_each(|path| inputs.add_named(host, path))?;
        Ok(inputs)
    }

    fn add_named(&mut self, host: &dyn Host, path: &Path) -> Result<(), Trouble> {
        let is_standard_input = path.as_os_str() == "-";
        let name = if is_standard_input { "stdin".to_owned() } else { name_of(path) };
        let unreadable = |reason: String| Trouble(format!("cannot read {name}: {reason}"));
        let content = match if is_standard_input { Entry::Special } else { host.entry(path).map_err(unreadable)? } {
            Entry::Folder { real_path, .. } => {
                let before = self.files.len() + self.skipped.len();
                self.add_folder(host, path, &real_path)?;
                let is_empty = self.files.len() + self.skipped.len() == before;
                let files = if self.wants_rules { "rule files: their names end in `.toml`" } else { "files" };
                return if is_empty { Err(Trouble(format!("the folder {name} holds no {files}"))) } else { Ok(()) };
            }
            Entry::File(size) => {
                crate::check_size(&name, size)?;
                self.content(host, path)
            }
            Entry::Absent | Entry::Special => host.read(Some(path).filter(|_| !is_standard_input)).map(Content::Bytes),
        };
        let content = content.map_err(unreadable)?;
        self.files.push(File { name, content, was_named: true });
        Ok(())
    }

    /// `root` is the real path of the folder that was named.
    fn add_folder(&mut self, host: &dyn Host, folder: &Path, root: &str) -> Result<(), Trouble> {
        let mut names = host.list(folder).unwrap_or_else(|reason| {
            self.skipped.push(skipping(&name_of(folder), &reason));
            Vec::new()
        });
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.order();
        for path in names.iter().map(|name| folder.join(name)) {
            let name = name_of(&path);
            let read = match host.entry(&path) {
                Ok(Entry::Folder { is_link: false, .. }) => {
                    self.add_folder(host, &path, root)?;
                    continue;
                }
                // It is read under its own name, and the link may lead in a circle.
                Ok(Entry::Folder { real_path, .. }) if is_visible_in(root, &real_path) => continue,
                Ok(Entry::Folder { .. }) => Err("it is a link to another folder; name it to have it read".to_owned()),
                Ok(_) if self.wants_rules && !is_rule_file(&name) => continue,
                // Opening a pipe waits for someone to write to it.
                Ok(Entry::Special) => Err("it is a pipe, a socket or a device".to_owned()),
                Ok(Entry::Absent) => Err("it is gone".to_owned()),
                Ok(Entry::File(size)) => {
                    crate::check_size(&name, size)?;
                    self.content(host, &path)
                }
                Err(reason) => Err(reason),
            };
            match read {
                Ok(content) => self.files.push(File { name, content, was_named: false }),
                Err(reason) => self.skipped.push(skipping(&name, &reason)),
            }
        }
        Ok(())
    }

    /// The files as text, and a sentence for each thing that was skipped.
    pub fn decode(&self) -> Result<(Vec<Source<'_>>, Vec<String>), Trouble> {
        let (mut sources, mut skipped) = (Vec::new(), self.skipped.clone());
        for File { name, content, was_named } in &self.files {
            let body = match content {
                Content::Bytes(bytes) => crate::decode(name, bytes).map(Body::Whole),
                Content::Paged(body) => Ok(body.borrowed()),
            };
            match body {
                Err(Error::NotText { reason, .. }) if !was_named => skipped.push(skipping(name, &reason)),
                body => sources.push(Source { name: name.clone(), body: body? }),
            }
        }
        Ok((sources, skipped))
    }
}

fn is_rule_file(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".toml") && path.rsplit(['/', '\\']).next() != Some(DEFAULT_POLICY)
}

pub(super) fn name_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn skipping(name: &str, reason: &str) -> String {
    format!("{name} was not read: {reason}")
}

/// Paths are compared as text, since wasm does not know the separator of the system that it runs on.
fn is_visible_in(root: &str, path: &str) -> bool {
    path.strip_prefix(root).is_some_and(|rest| {
        let mut parts = rest.split(['/', '\\']);
        parts.next() == Some("") && parts.all(|part| !part.starts_with('.'))
    })
}
