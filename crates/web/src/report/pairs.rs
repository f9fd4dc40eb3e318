//! The list of two bots' matches with each other.

use botyard_batch::tournament::DuelMatch;
use botyard_stats::SeatResult;
use maud::{Markup, html};

use super::context::{ReportContext, pair_id};
use crate::sentences::count_matches;

/// A file lists about this many matches, shared out among the pairs of bots.
const MAX_MATCHES_IN_FILE: usize = 20_000;

/// How one of the two bots did in a match.
#[derive(Clone, Copy)]
struct Side {
    bot: usize,
    result: SeatResult,
    /// Its value in the criterion that has put one of the two ahead.
    deciding_value: Option<i64>,
}

/// A section for each pair of bots that have met. It is hidden until a link leads to it.
pub fn all_match_lists(context: &ReportContext) -> Markup {
    let duels = &context.results.duels;
    let most_matches = MAX_MATCHES_IN_FILE / duels.len().max(1);
    html! {
        @for &(first, second) in duels.keys() {
            @if let Some(list) = match_list(context, [first, second], most_matches) {
                section.on-demand id=(pair_id(first, second)) { (list) }
            }
        }
    }
}

/// Lists the first matches of two bots, or gives `None` if they have not met.
pub fn match_list(context: &ReportContext, bots: [usize; 2], most: usize) -> Option<Markup> {
    let [first, second] = bots;
    let tally = context.results.head_to_head(first, second)?;
    let duel = &context.results.duels[&(first.min(second), first.max(second))];
    let unlisted = tally.matches() - duel.matches.len().min(most) as u64;
    let has_rounds = context.system().has_rounds();
    Some(html! {
        h2 { (context.name(first)) " and " (context.name(second)) }
        p.tally {
            (context.name(first)) " was ahead in " (count_matches(tally.wins)) ", and "
            (context.name(second)) " in " (tally.losses) "."
            @if tally.draws > 0 { " They were level in " (tally.draws) "." }
        }
        .scrolls { table.pair {
            thead { tr {
                th.text scope="col" { "Match" }
                @if has_rounds { th scope="col" { "Round" } }
                @for bot in bots { th.text scope="col" { "Score of " (context.name(bot)) } }
                th.text scope="col" { "Outcome" }
            } }
            tbody {
                @for (&number, played) in duel.matches.iter().take(most) { tr {
                    @let sides = sides(played, bots);
                    td.text { (context.match_link(number)) }
                    @if has_rounds { td { (played.round) } }
                    @for side in sides { td.text { (score(played, side.result)) } }
                    td.text { (outcome(context, played, sides)) }
                } }
            }
        } }
        @if unlisted > 0 { p.quiet { "results.jsonl lists the other " (unlisted) "." } }
    })
}

/// The sides in the order of `bots`. A match keeps them in the order of the entrants.
fn sides(played: &DuelMatch, bots: [usize; 2]) -> [Side; 2] {
    bots.map(|bot| {
        let index = usize::from(bot != bots[0].min(bots[1]));
        let deciding_value = played.decided_by.as_ref().and_then(|by| by.value(index));
        Side { bot, result: played.seats[index], deciding_value }
    })
}

fn score(played: &DuelMatch, result: SeatResult) -> Markup {
    html! {
        b { (result.score) } " "
        span.quiet {
            "seat " (result.seat)
            @if played.players > 2 { ", rank " (result.rank) " of " (played.players) }
        }
        @if result.is_fault { " " span.bad { "removed" } }
    }
}

/// Who is ahead, and by what. The value of the one that is ahead comes first.
fn outcome(context: &ReportContext, played: &DuelMatch, mut sides: [Side; 2]) -> Markup {
    sides.sort_by_key(|side| side.result.rank);
    let [ahead, behind] = sides;
    if ahead.result.rank == behind.result.rank {
        return html! { "Level" };
    }
    html! {
        (context.name(ahead.bot)) " is ahead"
        @match &played.decided_by {
            None => {}
            Some(criterion) if criterion.is_survival() => {
                " because " (context.name(behind.bot))
                @if behind.result.is_fault { " was removed" } @else { " was eliminated" }
            }
            Some(criterion) => {
                " by " (criterion.by)
                @if let Some((own, other)) = ahead.deciding_value.zip(behind.deciding_value) {
                    ", " (own) " to " (other)
                }
            }
        }
    }
}
