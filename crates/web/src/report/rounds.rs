//! A knockout's bracket, or a Swiss tournament's rounds.

use botyard_batch::tournament::{System, TournamentRound};
use maud::{Markup, html};

use super::context::{ReportContext, pair_id};

pub fn rounds(context: &ReportContext) -> Markup {
    let title = if is_knockout(context) { "Bracket" } else { "Rounds" };
    html! {
        section #bracket {
            h2 { (title) " " span.quiet { "points" } }
            .rounds {
                @for round in context.results.rounds() {
                    .round {
                        h3 { "Round " (round.number) }
                        ol {
                            @for bots in &round.tables { li { (pairing(context, &round, bots)) } }
                        }
                    }
                }
            }
        }
    }
}

fn is_knockout(context: &ReportContext) -> bool {
    context.results.manifest.config.system == System::Knockout
}

/// The bots that meet at one table of a round, with their points.
fn pairing(context: &ReportContext, round: &TournamentRound, bots: &[usize]) -> Markup {
    let [first, second, ..] = *bots else {
        return html! { div { span.won { (context.name(bots[0])) } span { "bye" } } };
    };
    let results = context.results;
    let half_points = |bot| results.round_tally(round.number, bot).half_points();
    let winner = results.winner(round, bots);
    let has_won = |bot| {
        // Only a knockout breaks a tie.
        let shares_win = !is_knockout(context) && half_points(bot) == half_points(winner);
        results.is_finished(round) && (bot == winner || shares_win)
    };
    html! {
        a href={ "#" (pair_id(first, second)) } {
            @for &bot in bots {
                span.won[has_won(bot)] { (context.name(bot)) }
                span.won[has_won(bot)] { (half_points(bot) as f64 / 2.0) }
            }
        }
    }
}
