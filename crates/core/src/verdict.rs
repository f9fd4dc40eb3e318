//! Who has won a match and why, in words. The terminal, the viewer and a contest all show these.

use crate::{Criterion, MatchResult, PlayerResult, Status};

/// A longer list of names ends with the number of the others.
const MAX_NAMES: usize = 4;

/// A match's result in words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    /// Who has won: `ada wins`, or `ada and ben draw`.
    pub headline: String,
    /// What decided it, in whole sentences. It is `None` for a match of one player, and for a
    /// result that was stored without its criteria.
    pub reason: Option<String>,
}

/// Some of a match's players. Each one's `seat` is its index in a criterion's values.
type Players<'a> = [&'a PlayerResult];

impl Verdict {
    pub fn new(players: &[PlayerResult], criteria: &[Criterion]) -> Self {
        if let [alone] = players {
            return Self {
                headline: format!("{} scores {}", alone.name, alone.score),
                reason: None,
            };
        }
        let mut ranked = Vec::from_iter(players);
        ranked.sort_by_key(|player| player.rank);
        let (firsts, others) = ranked.split_at(ranked.partition_point(|player| player.rank <= 1));
        let (headline, reason) = match firsts {
            [winner] => (format!("{} wins", winner.name), explain_win(winner, others, criteria)),
            _ => (format!("{} draw", names(firsts)), explain_draw(firsts, others, criteria)),
        };
        Self { headline, reason }
    }
}

impl MatchResult {
    pub fn verdict(&self) -> Verdict {
        Verdict::new(&self.players, &self.ranked_by)
    }
}

fn explain_win(winner: &PlayerResult, others: &Players, criteria: &[Criterion]) -> Option<String> {
    let runner_up = others.first()?;
    let deciding = Criterion::deciding(criteria, winner.seat, runner_up.seat)?;
    if deciding.is_survival() {
        return Some(format!("{} is ahead because {}.", winner.name, departures(others)));
    }
    let mut reason = format!("{} is ahead of {} by {}", winner.name, runner_up.name, deciding.by);
    if let Some((own, other)) = deciding.value(winner.seat).zip(deciding.value(runner_up.seat)) {
        reason += &format!(", {own} to {other}");
    }
    let earlier = criteria.iter().take_while(|criterion| *criterion != deciding);
    if let Some(equal) = measures(earlier, winner.seat) {
        reason += &format!(", with equal {equal}");
    }
    reason.push('.');
    reason.extend(explain_fallen_leaders(winner, others, criteria));
    Some(reason)
}

fn explain_draw(firsts: &Players, others: &Players, criteria: &[Criterion]) -> Option<String> {
    let first = firsts.first()?;
    if criteria.is_empty() {
        return None;
    }
    let mut reason = match measures(criteria.iter(), first.seat) {
        Some(equal) => format!("{} have equal {equal}.", names(firsts)),
        None if first.status == Status::Finished => {
            format!("{} are still in the match.", names(firsts))
        }
        None => format!("{} at the same time.", departures(firsts)),
    };
    reason.extend(explain_fallen_leaders(first, others, criteria));
    Some(reason)
}

/// A further sentence on those who would be ahead of the winner by their score, but are out.
fn explain_fallen_leaders(
    winner: &PlayerResult,
    others: &Players,
    criteria: &[Criterion],
) -> Option<String> {
    let mut fallen = others.to_vec();
    fallen.retain(|other| {
        let deciding = Criterion::deciding(criteria, winner.seat, other.seat);
        other.score > winner.score && deciding.is_some_and(Criterion::is_survival)
    });
    if fallen.is_empty() {
        return None;
    }
    Some(format!(" {} with a higher score.", departures(&fallen)))
}

/// A seat's values in these criteria: `towns (1) and money (34)`.
fn measures<'a>(criteria: impl Iterator<Item = &'a Criterion>, seat: usize) -> Option<String> {
    let describe = |criterion: &Criterion| {
        let value = criterion.value(seat)?;
        Some(format!("{} ({value})", criterion.by))
    };
    let measures = criteria.filter(|criterion| !criterion.is_survival());
    let described = Vec::from_iter(measures.filter_map(describe));
    if described.is_empty() { None } else { Some(list(described)) }
}

/// How these players went out: `ada and ben were eliminated and cy was removed`.
fn departures(players: &Players) -> String {
    let (removed, eliminated): (Vec<_>, Vec<_>) =
        players.iter().partition(|player| player.status.is_fault());
    let mut clauses = Vec::new();
    for (group, fate) in [(eliminated, "eliminated"), (removed, "removed")] {
        match group[..] {
            [] => {}
            [_] => clauses.push(format!("{} was {fate}", names(&group))),
            _ => clauses.push(format!("{} were {fate}", names(&group))),
        }
    }
    list(clauses)
}

fn names(players: &Players) -> String {
    let mut names = Vec::from_iter(players.iter().map(|player| player.name.clone()));
    if names.len() > MAX_NAMES + 1 {
        names.truncate(MAX_NAMES);
        names.push(format!("{} others", players.len() - MAX_NAMES));
    }
    list(names)
}

/// `a`, `a and b`, or `a, b and c`.
fn list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Ranking;
    use crate::Status::{Crashed, Eliminated, Finished};

    const NAMES: [&str; 7] = ["ada", "ben", "cy", "dan", "eva", "fay", "gil"];

    /// The headline and the reason, for players with these statuses.
    fn words(ranking: Ranking, statuses: &[Status]) -> String {
        let mut players = Vec::new();
        for (seat, placing) in ranking.placings().into_iter().enumerate() {
            players.push(PlayerResult {
                seat,
                name: NAMES[seat].to_owned(),
                rank: placing.rank,
                score: placing.score,
                tie_break: None,
                status: statuses[seat],
                detail: None,
                errors: 0,
            });
        }
        let Verdict { headline, reason } = Verdict::new(&players, &ranking.criteria);
        format!("{headline}: {}", reason.unwrap_or_default())
    }

    #[test]
    fn a_win_names_the_criterion_and_those_that_were_equal() {
        let ranking = Ranking::new([1, 1]).by_score("towns").by("money", [28, 34]).by("x", [1, 0]);
        let expected = "ben wins: ben is ahead of ada by money, 34 to 28, with equal towns (1).";
        assert_eq!(words(ranking, &[Finished; 2]), expected);
    }

    #[test]
    fn the_last_one_left_is_ahead_because_the_others_are_out() {
        let ranking = Ranking::new([0, 9, 0, 0]).by_survival([None, Some(3), Some(2), Some(1)]);
        let expected =
            "ada wins: ada is ahead because cy and dan were eliminated and ben was removed.";
        assert_eq!(words(ranking, &[Finished, Crashed, Eliminated, Eliminated]), expected);
    }

    #[test]
    fn a_leader_that_is_out_is_named() {
        let ranking = Ranking::new([5, 3, 31]).by_survival([None, None, Some(0)]).by_score("food");
        let expected =
            "ada wins: ada is ahead of ben by food, 5 to 3. cy was removed with a higher score.";
        assert_eq!(words(ranking, &[Finished, Finished, Crashed]), expected);

        let ranking = Ranking::new([0, 0, 31]).by_survival([None, None, Some(0)]).by_score("food");
        let drawn = words(ranking, &[Finished, Finished, Crashed]);
        assert!(drawn.ends_with("equal food (0). cy was removed with a higher score."), "{drawn}");
    }

    #[test]
    fn a_draw_says_what_was_equal_and_a_long_list_of_names_is_cut() {
        let ranking = Ranking::new([0; 7]).by_score("kills").by("health", [100; 7]);
        let all = "ada, ben, cy, dan and 3 others";
        let expected = format!("{all} draw: {all} have equal kills (0) and health (100).");
        assert_eq!(words(ranking, &[Finished; 7]), expected);
    }

    #[test]
    fn players_that_go_out_together_draw() {
        let ranking = Ranking::new([0; 2]).by_survival([Some(0); 2]).by("towns", [None; 2]);
        let expected = "ada and ben draw: ada and ben were removed at the same time.";
        assert_eq!(words(ranking, &[Crashed; 2]), expected);
    }

    #[test]
    fn a_player_alone_only_scores() {
        assert_eq!(words(Ranking::new([8]).by_score("food"), &[Finished]), "ada scores 8: ");
    }
}
