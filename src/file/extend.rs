//! Adds a lemma to the text of a file, and leaves the rest as it was typed.

use super::document::{self, Content, YamlNode};
use super::format::{FileEntry, LemmaEntry, Prose};
use crate::base::Source;

fn value_of<'a>(map: &'a YamlNode, wanted: &str) -> Option<&'a YamlNode> {
    let Content::Map(entries) = &map.content else {
        return None;
    };
    let entry = entries
        .iter()
        .find(|(key, _)| key.plain_text() == Some(wanted));
    entry.map(|(_, value)| value)
}

/// The only lemma of a file, as an item of `lemmas`.
fn as_item(standalone: &str, name: &str, indent: usize) -> Option<String> {
    let file: FileEntry = serde_yaml::from_str(standalone).ok()?;
    let name = Prose(name.to_owned());
    let item = serde_yaml::to_string(&[LemmaEntry {
        name,
        ..file.only_lemma
    }])
    .ok()?;
    let indent = " ".repeat(indent);
    Some(
        item.lines()
            .map(|line| format!("{indent}{line}\n"))
            .collect(),
    )
}

/// The text, with the only lemma of `standalone` after its own. `None` unless its lemmas are a block list, or it has none.
pub fn with_lemma(text: &str, standalone: &str, name: &str) -> Option<String> {
    let text = format!("{}\n", text.trim_end());
    let root = document::parse(&Source::new(name, text.clone()), &mut Vec::new())?;
    if root.is_flow || value_of(&root, "claim").is_some() {
        return None;
    }
    let Some(list) = value_of(&root, "lemmas") else {
        return Some(format!(
            "{text}\nlemmas:\n{}",
            as_item(standalone, name, 2)?
        ));
    };
    let (Content::List(items), false) = (&list.content, list.is_flow) else {
        return None;
    };
    let last = items.last()?;
    let dash = text[..last.bytes.start].rfind('-')?;
    let indent = dash - text[..dash].rfind('\n')? - 1;
    // The item goes on for as long as lines are blank, or indented further than its dash.
    let is_of_item =
        |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > indent;
    let later_lines = text[dash..].split_inclusive('\n').skip(1);
    let rest: String = later_lines.skip_while(is_of_item).collect();
    let before = text[..text.len() - rest.len()].trim_end();
    let gap = if rest.is_empty() { "" } else { "\n" };
    Some(format!(
        "{before}\n\n{}{gap}{rest}",
        as_item(standalone, name, indent)?
    ))
}
