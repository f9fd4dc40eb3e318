//! Ratings, times and tables, as they are shown in a tournament's report and in a contest.

use std::cmp::Reverse;
use std::ops::Range;

use botyard_stats::{Estimate, describe_repeats};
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

/// A line below ratings whose matches have repeats.
pub fn repeats_note(repeats: u64) -> Markup {
    html! { @if repeats > 0 { p.quiet { (describe_repeats(repeats)) } } }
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

/// One figure with its label, within a `dl.facts`.
pub fn fact(label: &str, value: impl ToString) -> Markup {
    html! { div { dt { (label) } dd { (value.to_string()) } } }
}

/// A sentence in which each of these names that may run from right to left is set apart, so that
/// it reorders neither the numbers nor the names beside it.
pub fn with_names_isolated<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Markup {
    // Hebrew is the first script in Unicode that runs from right to left.
    let may_reorder = |text: &&str| text.contains(|character| character >= '\u{590}');
    if !may_reorder(&text) {
        return html! { (text) };
    }
    let names = Vec::from_iter(names.into_iter().filter(may_reorder));
    let mut pieces = Vec::new();
    let mut rest = text;
    loop {
        let found = names.iter().filter_map(|name| Some((rest.find(name)?, *name)));
        let Some((start, name)) = found.min_by_key(|&(start, name)| (start, Reverse(name.len())))
        else {
            return html! { @for (before, name) in pieces { (before) bdi { (name) } } (rest) };
        };
        pieces.push((&rest[..start], name));
        rest = &rest[start + name.len()..];
    }
}

/// A time in milliseconds, with its unit.
pub fn milliseconds(micros: u64) -> String {
    format!("{:.2} ms", micros as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(low: f64, value: f64, high: f64) -> Estimate {
        Estimate { low, value, high }
    }

    #[test]
    fn a_span_holds_every_interval() {
        let estimates = [estimate(1400.0, 1500.0, 1600.0), estimate(1450.0, 1700.0, 1800.0)];
        assert_eq!(span(estimates), 1400.0..1800.0);
    }

    #[test]
    fn only_names_that_may_run_from_right_to_left_are_set_apart_in_a_sentence() {
        let sentence = with_names_isolated("אב 2 beat <a> and אב, 4 to 0", ["<a>", "אב", "אב 2"]);
        let expected = "<bdi>אב 2</bdi> beat &lt;a&gt; and <bdi>אב</bdi>, 4 to 0";
        assert_eq!(sentence.into_string(), expected);
    }

    #[test]
    fn a_span_of_no_length_does_not_divide_by_zero() {
        assert_eq!(fraction(1500.0, &(1500.0..1500.0)), 0.0);
    }

    #[test]
    fn an_interval_is_drawn_where_it_lies_in_the_span() {
        let rating = estimate(1400.0, 1500.0, 1600.0);
        let cells = rating_cells(Some(rating), &(1400.0..1800.0)).into_string();
        assert!(cells.contains(r#"<strong>1500</strong></td><td class="quiet">100<"#), "{cells}");
        assert!(cells.contains(r#"<line x1="0.0%" x2="50.0%""#), "{cells}");
        assert!(cells.contains(r#"<circle cx="25.0%""#), "{cells}");
    }

    #[test]
    fn a_rating_without_a_margin_is_called_fixed() {
        let cells = rating_cells(Some(estimate(1500.0, 1500.0, 1500.0)), &(1400.0..1800.0));
        assert!(cells.into_string().contains(">fixed<"));
    }
}
