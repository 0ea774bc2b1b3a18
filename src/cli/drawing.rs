//! `draw`.

use std::path::Path;

use super::Done;
use super::arguments::Input;
use super::output::{ending, unknown_format};
use super::terminal::{note, print};
use crate::render::scene::{svg, tikz};
use crate::suite::write_whole;

pub fn draw(input: &Input, output: &Path) -> Done {
    let is_svg = match ending(output).as_str() {
        "svg" => true,
        "tex" => false,
        _ => return Err(unknown_format(output, ".svg or .tex").into()),
    };
    let scene = input.query().draw(is_svg)?;
    let text = if is_svg { svg(&scene) } else { tikz(&scene) };
    write_whole(output, text.as_bytes())?;
    if !scene.has_pieces() {
        note(
            "The position is empty or too large to draw, so the picture holds only numbers and words.\n",
        );
    }
    print(&format!("Wrote {}\n", output.display()))
}
