//! Files, standard input and the clock, for the engine.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use aksplain::invocation::{Entry, Host, Store};
use aksplain::{Request, TextOptions};

use crate::open_file::OpenFile;
use crate::output;
use crate::progress::{self, LARGE_BYTES};

pub struct Machine;

impl Host for Machine {
    fn entry(&self, path: &Path) -> Result<Entry, String> {
        entry(path).map_err(|error| error.to_string())
    }

    fn list(&self, folder: &Path) -> Result<Vec<OsString>, String> {
        let names = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        names.map_err(|error| error.to_string())
    }

    fn read(&self, path: Option<&Path>) -> Result<Vec<u8>, String> {
        path.map_or_else(read_standard_input, read_file).map_err(|error| error.to_string())
    }

    fn open(&self, path: &Path) -> Option<Box<dyn Store>> {
        Some(Box::new(OpenFile::open(path).ok()?))
    }

    fn input_is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn text_options(&self) -> TextOptions {
        output::text_options()
    }

    fn today(&self) -> String {
        jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date().to_string()
    }

    fn watch<'a>(&self, request: Request<'a>, bytes: u64) -> Request<'a> {
        request.on_progress(progress::diagnosing(bytes)).last_of_process()
    }
}

fn entry(path: &Path) -> io::Result<Entry> {
    let is_link = path.is_symlink();
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && is_link => {
            Err(io::Error::other("it is a link to nothing"))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Entry::Absent),
        Ok(found) if found.is_dir() => {
            // Some drives of Windows have no such path, and only links need it.
            let real_path = fs::canonicalize(path).as_deref().unwrap_or(path).display().to_string();
            Ok(Entry::Folder { real_path, is_link })
        }
        found => found.map(|found| if found.is_file() { Entry::File(found.len()) } else { Entry::Special }),
    }
}

/// A copy, since a file that is mapped into memory kills the process when another program shortens it.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let before = file.metadata()?;
    let bytes = read_stream(&file, before.len())?;
    let after = file.metadata()?;
    // Some files of the system state a size that they do not have.
    let has_changed = after.len() != before.len() || after.modified().ok() != before.modified().ok();
    if has_changed && after.len().min(bytes.len() as u64) < before.len() {
        return Err(io::Error::other("it was cut short while it was read"));
    }
    Ok(bytes)
}

/// Stops at the limit, since a pipe or a device may never end.
fn read_stream(mut stream: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let within_limit = |size| aksplain::check_size("it", size).map_err(io::Error::other);
    within_limit(expected)?;
    let (mut bytes, mut bar) = (Vec::new(), None);
    bytes.try_reserve_exact(expected as usize)?;
    while stream.by_ref().take(LARGE_BYTES).read_to_end(&mut bytes)? as u64 == LARGE_BYTES {
        within_limit(bytes.len() as u64)?;
        bar.get_or_insert_with(progress::receiving).set_position(bytes.len() as u64);
    }
    Ok(bytes)
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        output::tell(&format!(
            "Paste what az or kubectl printed, then press {keys} on a new line.\n\
             A terminal cuts very long lines, so give large output as a file: aksplain FILE. See aksplain --help."
        ));
    }
    read_stream(io::stdin(), 0)
}
