//! The names of output files, which must not promise another format.

use std::path::Path;

use crate::base::Diagnostic;

/// Endings that tell a reader or a program what a file holds. Any other says nothing, as in `/dev/stdout`.
const TELLING_ENDINGS: &str = "csv doc docx dot eps gif gv htm html jpeg jpg json latex lean ltx markdown md odt \
    pdf png ps rs rst rtf snap svg tex toml tsv txt typ xls xlsx xml yaml yml zip";

pub fn ending(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub fn unknown_format(path: &Path, endings: &str) -> Diagnostic {
    Diagnostic::new(format!("cannot tell the format of {}", path.display()))
        .help(format!("end its name in {endings}"))
}

/// `fact` says what format is written, and `fitting` are its endings, the usual one first.
pub fn refuse_other_format(path: &Path, fact: &str, fitting: &[&str]) -> Result<(), Diagnostic> {
    let ending = ending(path);
    let is_telling = TELLING_ENDINGS.split(' ').any(|known| known == ending);
    if !is_telling || fitting.contains(&ending.as_str()) {
        return Ok(());
    }
    let message = format!("{fact}, but {} is not named so", path.display());
    Err(Diagnostic::new(message).help(format!("end its name in .{}", fitting[0])))
}
