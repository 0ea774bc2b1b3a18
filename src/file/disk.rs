//! Where files come from: the real disk, or the texts that a browser holds.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub trait Disk {
    /// No more than the `most` first bytes.
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>>;

    /// The same for every path to one file. `None` if there is no such file.
    fn identity(&self, path: &Path) -> Option<PathBuf>;
}

pub struct RealDisk;

impl Disk for RealDisk {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|path| path.is_file())
    }
}
