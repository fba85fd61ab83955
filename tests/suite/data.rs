//! Finding the public test data. The library's own unit tests include this file too.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A file of public test data, which is not part of the project. Tests skip without it.
pub fn public_data(name: &str) -> Option<PathBuf> {
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    let path = std::env::var_os("KOUPREY_DATA").map_or(usual, PathBuf::from).join(name);
    if !path.exists() {
        let _ = writeln!(std::io::stderr(), "skipped: this test needs {}", path.display());
    }
    path.exists().then_some(path)
}
