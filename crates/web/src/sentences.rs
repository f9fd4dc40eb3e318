//! The words that a tournament's report and a grading's pages share.

use botyard_batch::ProblemKind;
use botyard_batch::tournament::{EntrantTotals, LossReason};
use botyard_stats::Tally;
use maud::{Markup, html};

use crate::figures::fact;

/// A tally as `wins–draws–losses`.
pub fn wins_draws_losses(tally: Tally) -> String {
    format!("{}–{}–{}", tally.wins, tally.draws, tally.losses)
}

/// `1 match`, `2 matches`.
pub fn count_matches(count: u64) -> String {
    format!("{count} {}", if count == 1 { "match" } else { "matches" })
}

/// A bot's results and scores, within a `dl.facts`.
pub fn result_facts(totals: &EntrantTotals) -> Markup {
    let tally = totals.tally;
    let mean = |total: i64, count: u64| format!("{:.1}", total as f64 / count.max(1) as f64);
    html! {
        (fact("Wins–draws–losses", wins_draws_losses(tally)))
        (fact("Its mean score", mean(tally.total_score(), tally.matches())))
        (fact("Its opponents' mean", mean(totals.opponents_score, tally.opponents())))
    }
}

/// What follows `It lost 3 matches`.
pub fn why_lost(reason: &LossReason) -> String {
    match reason {
        LossReason::Removed => " because it was removed".to_owned(),
        LossReason::Eliminated => " because it was eliminated".to_owned(),
        LossReason::Behind(criterion) => format!(" by {criterion}"),
        LossReason::BehindAmongRemoved(criterion) => {
            format!(" by {criterion} after both it and the winner were removed")
        }
        LossReason::Unknown => String::new(),
    }
}

pub fn consequence(kind: ProblemKind) -> &'static str {
    match kind {
        _ if kind.is_removal() => "The referee removed it for that.",
        ProblemKind::HandlerError => "An error drops all that the handler has sent.",
        ProblemKind::Silent => "It stopped sending to the game while it was still in the match.",
        _ => "",
    }
}
