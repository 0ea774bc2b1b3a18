//! `mexcheck new`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::Done;
use super::terminal::print;
use crate::base::Diagnostic;

pub fn write(name: &str) -> Done {
    let name = name.trim_end_matches(".yaml").trim_end_matches(".yml");
    let is_plain = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || c == '-' || c == '_')
    };
    if !name.split('/').all(is_plain) {
        return Err(
            Diagnostic::new(format!("`{name}` cannot name a lemma file"))
                .help("use letters, digits, `-` and `_`, with `/` for a subfolder")
                .into(),
        );
    }
    let path = Path::new("lemmas").join(format!("{name}.yaml"));
    let create = || {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::File::create_new(&path)?.write_all(include_bytes!("starter.yaml"))
    };
    create().map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists if path.exists() => {
            Diagnostic::new(format!("{} already exists", path.display()))
                .help("choose another name")
        }
        _ => Diagnostic::new(format!("cannot write {}: {error}", path.display()))
            .help("check that this folder is writable"),
    })?;
    print(&format!(
        "Wrote {}. Check it with `mexcheck check`.\n",
        path.display()
    ))
}
