//! A knockout's bracket, or a Swiss tournament's rounds.

use botyard_batch::tournament::{System, TournamentRound};
use maud::{Markup, html};

use super::Report;
use super::pairs::anchor;

impl Report<'_> {
    pub(super) fn rounds(&self) -> Markup {
        let is_knockout = self.book.manifest.config.system == System::Knockout;
        html! {
            section #bracket {
                h2 { @if is_knockout { "Bracket" } @else { "Rounds" } " " span.quiet { "points" } }
                .rounds {
                    @for round in self.book.rounds() {
                        .round {
                            h3 { "Round " (round.number) }
                            ol { @for table in &round.tables { li { (self.table(&round, table, is_knockout)) } } }
                        }
                    }
                }
            }
        }
    }

    fn table(&self, round: &TournamentRound, table: &[usize], is_knockout: bool) -> Markup {
        let [first, second, ..] = *table else {
            return html! { div { span.won { (self.name(table[0])) } span { "bye" } } };
        };
        let points = |bot| self.book.round_tally(round.number, bot).half_points() as f64 / 2.0;
        let winner = self.book.winner(round, table);
        // Only a knockout breaks a tie.
        let has_won = |bot| {
            self.book.is_finished(round)
                && (bot == winner || !is_knockout && points(bot) == points(winner))
        };
        html! {
            a href={ "#" (anchor(first, second)) } {
                @for &bot in table {
                    span.won[has_won(bot)] { (self.name(bot)) } span.won[has_won(bot)] { (points(bot)) }
                }
            }
        }
    }
}
