//! Ratings as they are shown in a report and in a contest.

use std::ops::Range;

use botyard_stats::Estimate;
use maud::{Markup, html};

/// From the lowest `low` to the highest `high`.
pub fn span(estimates: impl IntoIterator<Item = Estimate>) -> Range<f64> {
    let widen = |span: Range<f64>, it: Estimate| span.start.min(it.low)..span.end.max(it.high);
    estimates.into_iter().fold(f64::INFINITY..f64::NEG_INFINITY, widen)
}

/// Where a figure lies in a span, from 0 to 1.
pub fn fraction(figure: f64, span: &Range<f64>) -> f64 {
    (figure - span.start) / (span.end - span.start).max(1.0)
}

/// The heads for [`rating_cells`].
pub fn rating_heads() -> Markup {
    html! { th scope="col" { "Rating" } th scope="col" { "±" } th.text scope="col" width="25%" { "95% interval" } }
}

pub fn rating_cells(rating: Option<Estimate>, span: &Range<f64>) -> Markup {
    let Some(rating) = rating else { return html! { td { "–" } td {} td {} } };
    let [low, value, high] = [rating.low, rating.value, rating.high]
        .map(|figure| format!("{:.1}%", 100.0 * fraction(figure, span)));
    let interval = format!("{:.0} to {:.0}", rating.low, rating.high);
    html! {
        td { strong { (format!("{:.0}", rating.value)) } }
        td.quiet { @if rating.margin() > 0.0 { (format!("{:.0}", rating.margin())) } @else { "fixed" } }
        td {
            svg.interval role="img" {
                title { (interval) }
                line x1=(low) x2=(high) y1="50%" y2="50%" {}
                circle cx=(value) cy="50%" r="4" {}
            }
        }
    }
}

/// A table whose columns are named by `heads`. Those that start with `<` hold text, not figures.
pub fn table(heads: &[&str], rows: Markup) -> Markup {
    html! {
        table {
            thead { tr {
                @for head in heads {
                    th.text[head.starts_with('<')] scope="col" { (head.trim_start_matches('<')) }
                }
            } }
            tbody { (rows) }
        }
    }
}

pub fn milliseconds(micros: u64) -> String {
    format!("{:.2} ms", micros as f64 / 1000.0)
}
