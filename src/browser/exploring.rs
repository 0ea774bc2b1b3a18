//! Tables, keys, graphs, periods and guesses, in the forms that the page shows and saves.

use serde_json::{Value, json};

use super::project::Project;
use crate::base::{Diagnostic, Fallible, Stop};
use crate::commands::{Done, GraphFormat, MOST_GRAPH_POSITIONS, convention};
use crate::explore::Sheet;
use crate::file::{file_of_lemmas, with_lemma};
use crate::render::prose::ProseFormat;
use crate::render::table::{Cells, Emit, Format};
use crate::render::{html, key, latex_table, period, plot, scene, without_colour};

/// All that a writer emits.
fn written(write: impl FnOnce(&mut Emit<'_, Box<Stop>>) -> Fallible<()>) -> Fallible<String> {
    let mut text = String::new();
    write(&mut |piece, meter| {
        text.push_str(piece);
        meter.claim(piece.len())
    })?;
    Ok(text)
}

impl Project {
    pub fn table(&self, expression: &str) -> Done<Value> {
        let query = self.query(expression);
        let (table, statement) = query.columns()?;
        query.working(&statement, |machine| {
            let sheet = Sheet::compute(&table, &statement, machine)?;
            let meter = &mut machine.store.meter;
            meter.claim(plot::bytes_needed(&sheet))?;
            Ok(json!({
                "html": html::cells(&sheet, meter)?,
                "csv": written(|emit| Cells::of(&sheet, meter)?.write(Format::Csv, meter, emit))?,
                "latex": written(|emit| latex_table::write(&sheet, (&table, &statement), None, meter, emit))?,
                "svg": plot::render(&sheet),
            }))
        })
    }

    pub fn key(&self, position: &str, is_misere: bool) -> Done<Value> {
        let query = self.query(position);
        let (key, _) = query.explain(convention(is_misere), None)?;
        let set = |format: ProseFormat| key::answer_key(&key, None, false, format);
        Ok(json!({
            "html": set(ProseFormat::Html),
            "latex": set(ProseFormat::Latex),
            "svg": scene::svg(&query.draw(false)?),
        }))
    }

    pub fn graph(&self, position: &str, is_misere: bool, is_blank: bool) -> Done<Value> {
        let query = self.query(position);
        let draw = |format: GraphFormat| {
            query.graph(
                convention(is_misere),
                format,
                is_blank,
                MOST_GRAPH_POSITIONS,
            )
        };
        let (svg, _) = draw(GraphFormat::Svg)?;
        // A graph may be too large for TeX alone.
        let latex = draw(GraphFormat::Tikz).map(|(latex, _)| latex);
        Ok(json!({"svg": svg, "latex": latex.unwrap_or_default()}))
    }

    pub fn period(&self, expression: &str) -> Done<Value> {
        let found = self.query(expression).period(None)?;
        Ok(json!({"text": without_colour(&period::describe(&found)) + &self.notes.take()}))
    }

    /// The main file with the guess as its last lemma, if that loads, and has just one lemma more.
    fn extended(&self, guess: &str) -> Option<String> {
        let suite = self.load();
        let names = Vec::from_iter(suite.jobs().into_iter().map(|job| suite.name(job)));
        let mut candidates = (1..).map(|number| format!("guess-{number}"));
        let name = candidates.find(|name| !names.contains(&name.as_str()))?;
        let text = with_lemma(self.main_text(), guess, &name)?;
        let mut files = self.files.clone();
        files.insert(self.main.clone(), text.clone());
        let changed = Project {
            files,
            main: self.main.clone(),
            ..Project::default()
        };
        (changed.load().jobs().len() == names.len() + 1).then_some(text)
    }

    pub fn guess(&self, expression: &str) -> Done<Value> {
        let lemma = self.query(expression).guess()?;
        Ok(json!({
            "text": lemma.clone().unwrap_or_else(|| self.notes.take()),
            "extended": lemma.as_deref().and_then(|guess| self.extended(guess)),
            "lemma": lemma,
        }))
    }

    /// The declarations that the positions need, and no others, since a definition may give the answer away.
    pub fn handout(&self, positions: &[String]) -> Done<Value> {
        let mut needed = Vec::new();
        for position in positions {
            let query = self.query(position);
            let games = (query.module()?, Vec::new());
            let query = self.query(position);
            query.loaded.get_or_init(|| games);
            needed.extend_from_slice(&query.positions_in(None)?.program.declarations);
        }
        let text = file_of_lemmas(&needed, &[], &[]).map_err(Diagnostic::new)?;
        Ok(json!({"text": if needed.is_empty() { "" } else { &text }}))
    }
}
