//! Data to text, JSON, LaTeX, SVG and HTML. Text is coloured; whoever prints it strips the colour if need be.

mod derivation;
pub mod diagnostic;
mod escape;
pub mod graph;
pub mod html;
pub mod json;
pub mod junit;
pub mod key;
mod latex;
pub mod latex_table;
mod layout;
pub mod library;
pub mod mathematics;
pub mod period;
pub mod plot;
pub mod proof;
pub mod prose;
mod ranges;
pub mod scene;
pub mod table;
pub mod verdict;
mod working;

pub fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
