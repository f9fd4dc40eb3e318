//! A chart of ratings over time, as SVG.

use std::ops::{Range, RangeInclusive};

use botyard_stats::Estimate;
use botyard_web::figures::{fraction, span};
use itertools::Itertools;
use jiff::Timestamp;
use maud::{Markup, html};

use super::widgets::{local_time, name};
use crate::store::RatingPoint;

/// The style sheet has this many colours for lines.
pub const MAX_LINES: usize = 6;
/// The width and the height of the lines' own picture, which is stretched to fit the page.
const SIZE: f64 = 1000.0;

/// The ratings of one team or one version.
pub struct ChartLine {
    pub name: String,
    pub points: Vec<RatingPoint>,
}

/// Where times and ratings lie in the picture.
struct ChartAxes {
    seconds: Range<f64>,
    /// The difference in rating between two grid lines.
    grid_step: f64,
    /// The ratings of the lowest and the highest grid line, as multiples of `grid_step`.
    grid_lines: RangeInclusive<i32>,
}

impl ChartAxes {
    fn new(first: Timestamp, last: Timestamp, ratings: Range<f64>) -> Self {
        let spread = ratings.end - ratings.start;
        let mut fine_steps = [50.0, 100.0, 200.0, 500.0].into_iter();
        let grid_step = fine_steps.find(|step| spread < 5.0 * step).unwrap_or(1000.0);
        let lowest = f64::floor(ratings.start / grid_step) as i32;
        let highest = f64::floor(ratings.end / grid_step) as i32 + 1;
        let seconds = first.as_second() as f64..last.as_second() as f64;
        Self { seconds, grid_step, grid_lines: lowest..=highest }
    }

    fn rating_of(&self, grid_line: i32) -> f64 {
        self.grid_step * f64::from(grid_line)
    }

    fn x(&self, time: Timestamp) -> f64 {
        let share = fraction(time.as_second() as f64, &self.seconds);
        f64::round(SIZE * share)
    }

    fn y(&self, rating: f64) -> f64 {
        let bottom = self.rating_of(*self.grid_lines.start());
        let top = self.rating_of(*self.grid_lines.end());
        f64::round(SIZE * (1.0 - fraction(rating, &(bottom..top))))
    }

    fn coordinates(&self, time: Timestamp, rating: f64) -> String {
        format!("{},{}", self.x(time), self.y(rating))
    }
}

/// Draws the lines. A single line gets a band that shows its interval.
pub fn rating_chart(lines: &[ChartLine]) -> Markup {
    let all_points = || lines.iter().flat_map(|line| &line.points);
    let Some((first, last)) = all_points().map(|point| point.time).minmax().into_option() else {
        return html! { p.quiet { "No rating yet." } };
    };
    let has_band = lines.len() == 1;
    let drawn_ratings = all_points().map(|point| {
        if has_band {
            Estimate { value: point.rating, low: point.low, high: point.high }
        } else {
            Estimate::exactly(point.rating)
        }
    });
    let axes = ChartAxes::new(first, last, span(drawn_ratings));
    html! {
        svg.history role="img" aria-label="Ratings over time" {
            (draw_grid(&axes))
            @for (index, line) in lines.iter().enumerate() {
                g class={ "series-" (index) } { (draw_line(&axes, &line.points, has_band)) }
            }
        }
        p.quiet.legend {
            @for (index, line) in lines.iter().enumerate() {
                strong class={ "series-" (index) } { (name(&line.name)) } " "
            }
        }
        p.quiet { (local_time(first)) " to " (local_time(last)) }
    }
}

/// A coordinate for labels and dots, which must keep their shapes however the lines are stretched.
fn percent(coordinate: f64) -> String {
    format!("{:.1}%", 100.0 * coordinate / SIZE)
}

fn draw_grid(axes: &ChartAxes) -> Markup {
    html! {
        @for grid_line in axes.grid_lines.clone() {
            @let rating = axes.rating_of(grid_line);
            @let y = percent(axes.y(rating));
            line x1="0" x2="100%" y1=(y) y2=(y) {}
            text x="-8" y=(y) { (rating) }
        }
    }
}

fn draw_line(axes: &ChartAxes, points: &[RatingPoint], has_band: bool) -> Markup {
    // The last point in each column of the picture is enough.
    let columns = points.chunk_by(|one, next| axes.x(one.time) == axes.x(next.time));
    let points = Vec::from_iter(columns.filter_map(|column| column.last()));
    let middle = points.iter().map(|point| axes.coordinates(point.time, point.rating)).join(" ");
    let upper_edge = points.iter().map(|point| axes.coordinates(point.time, point.high));
    let lower_edge = points.iter().map(|point| axes.coordinates(point.time, point.low));
    html! {
        svg viewBox={ "0 0 " (SIZE) " " (SIZE) } preserveAspectRatio="none" {
            @if has_band {
                polygon points=(upper_edge.chain(lower_edge.rev()).join(" ")) {}
            }
            polyline points=(middle) {}
        }
        @if let Some(end) = points.last() {
            circle cx=(percent(axes.x(end.time))) cy=(percent(axes.y(end.rating))) r="3.5" {}
        }
    }
}
