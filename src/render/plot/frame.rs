//! What stands round the marks of a plot: its title, its axes and its legend.

use std::fmt::Write;

use super::{Words, span_of};
use crate::base::words::shortened;
use crate::render::escape::xml;

pub const LEFT: f64 = 64.0;
pub const TOP: f64 = 44.0;
const BOTTOM_MARGIN: f64 = 48.0;
const LEGEND_GAP: f64 = 14.0;
const LEGEND_LINE: f64 = 20.0;
/// An axis has about this many ticks, and never twice as many.
const TICKS: u32 = 7;

pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub length: f64,
}

pub struct PlotFrame<'a> {
    pub title: &'a str,
    pub across: &'a Axis,
    pub across_name: &'a str,
    pub up: &'a Axis,
    pub up_name: &'a str,
    /// They replace the numbers on the upright axis.
    pub words: Words<'a>,
    pub right_margin: f64,
    /// Colours and their labels.
    pub legend: &'a [(&'a str, String)],
}

impl Axis {
    /// It has half a unit to spare at each end, so that a cell is centred on its number.
    pub fn over(values: impl Iterator<Item = i64>, length: f64) -> Axis {
        /// Beside a huge number, half a unit would be lost to rounding.
        const RELATIVE_SPARE: f64 = 1e-15;
        let (low, high) = span_of(values);
        let (low, high) = (low as f64, high as f64);
        let spare = low.abs().max(high.abs()).mul_add(RELATIVE_SPARE, 0.5);
        Axis {
            low: low - spare,
            high: high + spare,
            length,
        }
    }

    pub fn at(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low) * self.length
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let rough_step = ((self.high - self.low) / f64::from(TICKS)).max(1.0);
        let power = 10_f64.powf(rough_step.log10().floor());
        let mut round_steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = round_steps
            .find(|&step| step >= rough_step)
            .unwrap_or(10.0 * power);
        let first = (self.low / step).ceil();
        // Adding 0 turns -0 into 0.
        let tick = move |index: u32| (first + f64::from(index)) * step + 0.0;
        (0..2 * TICKS).map(tick).filter(|&tick| tick <= self.high)
    }
}

fn tick_label(tick: f64) -> String {
    if tick.abs() < 1e7 {
        format!("{tick}")
    } else {
        format!("{tick:.2e}")
    }
}

impl PlotFrame<'_> {
    pub fn round(&self, marks: &str) -> String {
        let (plot_width, plot_height) = (self.across.length, self.up.length);
        let width = LEFT + plot_width + self.right_margin;
        let height = TOP + plot_height + BOTTOM_MARGIN;
        let full_title = xml(self.title);
        let title = xml(&shortened(self.title, 60));
        let across_name = xml(&shortened(self.across_name, 40));
        let up_name = xml(&shortened(self.up_name, 40));
        let legend = self.legend_entries();
        let ticks = self.ticks();
        let middle_x = LEFT + plot_width / 2.0;
        let middle_y = TOP + plot_height / 2.0;
        let name_y = height - 10.0;
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" font-family="sans-serif" font-size="12" fill="#222">
<title>{full_title}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{LEFT}" y="24" font-size="15" font-weight="bold">{title}</text>
{marks}{legend}<rect x="{LEFT}" y="{TOP}" width="{plot_width}" height="{plot_height}" fill="none" stroke="#888"/>
{ticks}<text x="{middle_x}" y="{name_y}" text-anchor="middle" font-style="italic">{across_name}</text>
<text transform="translate(14 {middle_y}) rotate(-90)" text-anchor="middle" font-style="italic">{up_name}</text>
</svg>
"##
        )
    }

    fn ticks(&self) -> String {
        let bottom = TOP + self.up.length;
        let mut svg = String::new();
        for tick in self.across.ticks() {
            let (x, label_y) = (LEFT + self.across.at(tick), bottom + 19.0);
            let label = tick_label(tick);
            let _ = write!(svg, r##"<path d="M{x:.1} {bottom}v5" stroke="#888"/>"##);
            let _ = writeln!(
                svg,
                r#"<text x="{x:.1}" y="{label_y}" text-anchor="middle">{label}</text>"#
            );
        }
        for tick in self.up.ticks() {
            let y = bottom - self.up.at(tick);
            let (label_x, label_y) = (LEFT - 8.0, y + 4.0);
            let label = match self.words {
                Some(words) => words[tick.round().clamp(0.0, 2.0) as usize].to_owned(),
                None => tick_label(tick),
            };
            let _ = write!(svg, r##"<path d="M{LEFT} {y:.1}h-5" stroke="#888"/>"##);
            let _ = writeln!(
                svg,
                r#"<text x="{label_x}" y="{label_y:.1}" text-anchor="end">{label}</text>"#
            );
        }
        svg
    }

    fn legend_entries(&self) -> String {
        let x = LEFT + self.across.length + LEGEND_GAP;
        let mut svg = String::new();
        for (index, (colour, label)) in self.legend.iter().enumerate() {
            let y = TOP + LEGEND_LINE * index as f64;
            let (label_x, label_y) = (x + 20.0, y + 12.0);
            let label = xml(&shortened(label, 18));
            let _ = write!(
                svg,
                r##"<rect x="{x}" y="{y}" width="14" height="14" fill="{colour}" stroke="#888"/>"##
            );
            let _ = writeln!(svg, r#"<text x="{label_x}" y="{label_y}">{label}</text>"#);
        }
        svg
    }
}
