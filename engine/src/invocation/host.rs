//! What the command needs from the machine that it runs on.

use std::ffi::OsString;
use std::path::Path;

use super::{Body, Store};
use crate::{Report, Request, TextOptions};

/// What a path leads to, through any links.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    /// Nothing has this name, not even a link that leads nowhere.
    Absent,
    /// A plain file of this many bytes.
    File(u64),
    /// A folder.
    Folder {
        /// Its whole path, without links.
        real_path: String,
        /// The path's last part is a link.
        is_link: bool,
    },
    /// A pipe, a socket or a device.
    Special,
}

/// Files, the terminal and the clock. An error is the reason in words, without the path.
pub trait Host {
    /// What `path` leads to.
    fn entry(&self, path: &Path) -> Result<Entry, String>;

    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> Result<Vec<OsString>, String>;

    /// All of a file, or without a path all of standard input. It fails for a file that shrinks meanwhile, and as
    /// soon as [`check_size`](crate::check_size) does.
    fn read(&self, path: Option<&Path>) -> Result<Vec<u8>, String>;

    /// A plain file, to be read a part at a time. Without it, the file is read whole.
    fn open(&self, _path: &Path) -> Option<Box<dyn Store>> {
        None
    }

    /// Whether reading standard input would wait for a person.
    fn input_is_terminal(&self) -> bool;

    /// The colour and the width that suit standard output.
    fn text_options(&self) -> TextOptions;

    /// The day in UTC, as `YYYY-MM-DD`.
    fn today(&self) -> String;

    /// Lets the host show the progress of a request on this many bytes.
    fn watch<'a>(&self, request: Request<'a>, _bytes: u64) -> Request<'a> {
        request
    }

    /// Lets the host turn the offsets of a JSON report into its own kind. `bodies` are those of the report's sources.
    fn convert_offsets(&self, _report: &mut Report, _bodies: &[Body<'_>]) {}
}
