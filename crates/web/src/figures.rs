//! Ratings, times and tables, as they are shown in a tournament's report and in a contest.

use std::ops::Range;

use botyard_stats::Estimate;
use maud::{Markup, html};

/// The range that holds the intervals of all these estimates.
pub fn span(estimates: impl IntoIterator<Item = Estimate>) -> Range<f64> {
    let mut lowest = f64::INFINITY;
    let mut highest = f64::NEG_INFINITY;
    for estimate in estimates {
        lowest = lowest.min(estimate.low);
        highest = highest.max(estimate.high);
    }
    lowest..highest
}

/// Where a value lies in a span, from 0 to 1.
pub fn fraction(value: f64, span: &Range<f64>) -> f64 {
    let length = span.end - span.start;
    (value - span.start) / length.max(1.0)
}

/// The column headers that go with [`rating_cells`].
pub fn rating_heads() -> Markup {
    html! {
        th scope="col" { "Rating" }
        th scope="col" { "±" }
        th.text scope="col" width="25%" { "95% interval" }
    }
}

/// Three cells: a rating, its margin, and a picture of where its interval lies in `span`.
pub fn rating_cells(rating: Option<Estimate>, span: &Range<f64>) -> Markup {
    let Some(rating) = rating else { return html! { td { "–" } td {} td {} } };
    let x_of = |value| format!("{:.1}%", 100.0 * fraction(value, span));
    html! {
        td { strong { (format!("{:.0}", rating.value)) } }
        td.quiet {
            @if rating.margin() > 0.0 { (format!("{:.0}", rating.margin())) } @else { "fixed" }
        }
        td {
            svg.interval role="img" {
                title { (format!("{:.0} to {:.0}", rating.low, rating.high)) }
                line x1=(x_of(rating.low)) x2=(x_of(rating.high)) y1="50%" y2="50%" {}
                circle cx=(x_of(rating.value)) cy="50%" r="4" {}
            }
        }
    }
}

/// A table with these column headers. A header that starts with `<` is of a column of text, which
/// is aligned to the left.
pub fn table(headers: &[&str], rows: Markup) -> Markup {
    html! {
        table {
            thead { tr {
                @for header in headers {
                    @let is_text = header.starts_with('<');
                    th.text[is_text] scope="col" { (header.trim_start_matches('<')) }
                }
            } }
            tbody { (rows) }
        }
    }
}

/// A time in milliseconds, with its unit.
pub fn milliseconds(micros: u64) -> String {
    format!("{:.2} ms", micros as f64 / 1000.0)
}
