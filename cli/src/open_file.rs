//! A large file, which the engine reads a part at a time and on several threads.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

use aksplain::invocation::Store;

const CUT_SHORT: &str = "it was cut short while it was read";

pub struct OpenFile {
    file: File,
    at_first: Metadata,
}

impl OpenFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { at_first: file.metadata()?, file })
    }
}

impl Store for OpenFile {
    fn size(&self) -> usize {
        usize::try_from(self.at_first.len()).unwrap_or(usize::MAX)
    }

    fn read(&self, start: usize, into: &mut [u8]) -> Result<(), String> {
        read_at(&self.file, start as u64, into).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => CUT_SHORT.to_owned(),
            _ => error.to_string(),
        })
    }

    /// A file that has only grown, as a watch's does, still holds what was read.
    fn check_unchanged(&self) -> Result<(), String> {
        let now = self.file.metadata().map_err(|error| error.to_string())?;
        match now.len().cmp(&self.at_first.len()) {
            std::cmp::Ordering::Less => Err(CUT_SHORT.to_owned()),
            std::cmp::Ordering::Equal if now.modified().ok() != self.at_first.modified().ok() => {
                Err("it was changed while it was read".to_owned())
            }
            _ => Ok(()),
        }
    }
}

#[cfg(unix)]
fn read_at(file: &File, start: u64, into: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, into, start)
}

/// The threads take turns, since they share the file's position.
#[cfg(not(unix))]
fn read_at(mut file: &File, start: u64, into: &mut [u8]) -> io::Result<()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    io::Seek::seek(&mut file, io::SeekFrom::Start(start))?;
    io::Read::read_exact(&mut file, into)
}
