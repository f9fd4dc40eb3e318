//! Ratings over time, as SVG.

use botyard_stats::Estimate;
use botyard_web::figures::{fraction, span};
use itertools::Itertools;
use maud::{Markup, html};

use super::parts::when;
use crate::store::Point;

pub const MOST_LINES: usize = 6;
const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 220.0;
const MARGIN: f64 = 44.0;

/// A line alone gets its interval too.
pub fn history(lines: &[(String, Vec<Point>)]) -> Markup {
    let points = || lines.iter().flat_map(|(_, points)| points);
    let Some((first, last)) = points().map(|point| point.time).minmax().into_option() else {
        return html! { p.quiet { "No rating yet." } };
    };
    let has_band = lines.len() == 1;
    let shown = |it: &Point| match has_band {
        true => Estimate { value: it.rating, low: it.low, high: it.high },
        false => Estimate::exactly(it.rating),
    };
    let ratings = span(points().map(shown));
    let step = [50.0, 100.0, 200.0, 500.0]
        .into_iter()
        .find(|step| ratings.end - ratings.start < 5.0 * step);
    let step = step.unwrap_or(1000.0);
    let ticks = (ratings.start / step).floor() as i32..=(ratings.end / step).floor() as i32 + 1;
    let ratings = step * f64::from(*ticks.start())..step * f64::from(*ticks.end());
    let times = first.as_second() as f64..last.as_second() as f64;
    let x = |it: &Point| {
        (MARGIN + (WIDTH - MARGIN) * fraction(it.time.as_second() as f64, &times)).round()
    };
    let y = |rating: f64| (HEIGHT * (1.0 - fraction(rating, &ratings))).round();
    let line = |points: &[Point]| {
        // The last point in each column of the picture is enough.
        let points = Vec::from_iter(points.chunk_by(|a, b| x(a) == x(b)).filter_map(<[_]>::last));
        let path =
            |of: fn(&Point) -> f64| points.iter().map(move |it| format!("{},{}", x(it), y(of(it))));
        html! {
            @if has_band { polygon points=(path(|it| it.high).chain(path(|it| it.low).rev()).join(" ")) {} }
            polyline points=(path(|it| it.rating).join(" ")) {}
            @if let Some(end) = points.last() { circle cx=(x(end)) cy=(y(end.rating)) r="3.5" {} }
        }
    };
    html! {
        svg.history role="img" aria-label="Ratings over time" viewBox={ "0 -10 " (WIDTH + 6.0) " " (HEIGHT + 20.0) } {
            @for rating in ticks.map(|tick| step * f64::from(tick)) {
                line x1=(MARGIN) x2=(WIDTH) y1=(y(rating)) y2=(y(rating)) {}
                text x="0" y=(y(rating) + 4.0) { (rating) }
            }
            @for (index, (_, points)) in lines.iter().enumerate() { g class={ "series-" (index) } { (line(points)) } }
        }
        p.quiet {
            @for (index, (name, _)) in lines.iter().enumerate() { strong class={ "series-" (index) } { (name) } " · " }
            (when(first)) " to " (when(last))
        }
    }
}
