//! `mexcheck new`.

use std::path::Path;

use super::Done;
use super::terminal::print;
use crate::base::Diagnostic;
use crate::suite::{with_folders_of, write_new};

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
    with_folders_of(&path, || write_new(&path, include_bytes!("starter.yaml")))?;
    print(&format!(
        "Wrote {}. Check it with `mexcheck check`.\n",
        path.display()
    ))
}
