//! The crosstable, and the lists of matches that its cells lead to.

use botyard_batch::tournament::Duel;
use maud::{Markup, html};

use super::Report;
use crate::figures::table;

pub fn anchor(a: usize, b: usize) -> String {
    format!("pair-{}-{}", a.min(b), a.max(b))
}

impl Report<'_> {
    pub(super) fn crosstable(&self) -> Markup {
        html! {
            section #crosstable {
                h2 { "Crosstable " span.quiet { "the row's share of the points, in percent" } }
                table.cross {
                    thead { tr {
                        td {}
                        @for (column, place) in self.players().zip(1..) { th scope="col" title=(column.name) { (place) } }
                    } }
                    tbody {
                        @for (row, place) in self.players().zip(1..) { tr {
                            th.text scope="row" { span.quiet { (place) } " " (row.name) }
                            @for column in self.players() { (self.cell(row.details.entrant, column.details.entrant)) }
                        } }
                    }
                }
            }
        }
    }

    fn cell(&self, own: usize, other: usize) -> Markup {
        let Some(tally) = self.book.head_to_head(own, other) else { return html! { td {} } };
        let hint =
            format!("{}–{}–{} against {}", tally.wins, tally.draws, tally.losses, self.name(other));
        html! {
            td class={ "heat-" ((4.0 * tally.share()).round()) } {
                a href={ "#" (anchor(own, other)) } title=(hint) { ((100.0 * tally.share()).round()) }
            }
        }
    }

    pub(super) fn pairs(&self) -> Markup {
        html! { @for (&(a, b), duel) in &self.book.duels { (self.pair(a, b, duel)) } }
    }

    fn pair(&self, a: usize, b: usize, Duel { tally, matches, .. }: &Duel) -> Markup {
        let rows = html! {
            @for (&number, [first, second]) in matches { tr {
                td.text { (self.link(number)) }
                td.text {
                    @if first.rank == second.rank { "draw" }
                    @else { (self.name(if first.rank < second.rank { a } else { b })) }
                }
                td { (first.score) " : " (second.score) }
                td { (first.seat) " and " (second.seat) }
            } }
        };
        let unlisted = tally.matches() - matches.len() as u64;
        html! {
            section.on-demand id=(anchor(a, b)) {
                h2 {
                    (self.name(a)) " and " (self.name(b)) " "
                    span.quiet { (tally.wins) "–" (tally.draws) "–" (tally.losses) }
                }
                (table(&["<Match", "<Ahead", "Scores", "Seats"], rows))
                @if unlisted > 0 { p.quiet { "results.jsonl lists the other " (unlisted) "." } }
            }
        }
    }
}
