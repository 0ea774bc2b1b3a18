//! JUnit XML, for a course's continuous integration.

use std::fmt::Write;

use super::escape::xml;
use crate::check::Status;

pub struct TestCase<'a> {
    pub file: &'a str,
    pub name: &'a str,
    pub status: Status,
    pub report: String,
}

/// CI servers take a dot for the end of a package, so dots stand between folders and nowhere else.
fn class_name(file: &str) -> String {
    let path = std::path::Path::new(file).with_extension("");
    let parts = path
        .components()
        .filter(|part| matches!(part, std::path::Component::Normal(_)));
    crate::base::words::joined(
        parts.map(|part| part.as_os_str().to_string_lossy().replace('.', "_")),
        ".",
    )
}

/// A verdict that misses its `expect` is a failure. Bad input and limits are errors, so neither passes unseen.
pub fn render(cases: &[TestCase<'_>]) -> String {
    let counts = |cases: &[TestCase<'_>]| {
        let failures = cases
            .iter()
            .filter(|case| case.status == Status::Unmet)
            .count();
        let errors = cases
            .iter()
            .filter(|case| case.status != Status::Met)
            .count()
            - failures;
        format!(
            "tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"",
            cases.len()
        )
    };
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mexcheck\" {}>\n",
        counts(cases)
    );
    for suite in cases.chunk_by(|one, other| one.file == other.file) {
        let file = xml(suite[0].file);
        let class = xml(&class_name(suite[0].file));
        let _ = writeln!(text, "  <testsuite name=\"{file}\" {}>", counts(suite));
        for case in suite {
            let report = xml(&case.report);
            let message = xml(case.report.lines().next().unwrap_or_default());
            let body = match case.status {
                Status::Met => format!("<system-out>{report}</system-out>"),
                Status::Unmet => format!("<failure message=\"{message}\">{report}</failure>"),
                _ => format!("<error message=\"{message}\">{report}</error>"),
            };
            let _ = writeln!(
                text,
                "    <testcase classname=\"{class}\" name=\"{}\">{body}</testcase>",
                xml(case.name)
            );
        }
        text.push_str("  </testsuite>\n");
    }
    text + "</testsuites>\n"
}
