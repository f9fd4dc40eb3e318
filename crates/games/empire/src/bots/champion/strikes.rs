//! Choosing the next attack.

use super::battle::{Fighter, MOST_FIGHTERS, forecast};
use super::survey::{Reach, Survey, Troop};
use super::weights::{EXPOSURE, KILL};
use crate::graph::Node;
use crate::rules::{Action, Turn, Unit};

struct Striker<'a> {
    unit: &'a Unit,
    troop: Troop,
    reach: Reach,
}

/// The moves of one unit, which opens the assault that pays best.
pub fn best(survey: &Survey, turn: &Turn) -> Option<Vec<Action>> {
    let position = survey.position;
    let is_target = |node| survey.is_enemy(survey.holders[node].or(position.towns[node]));
    let mut strikers = Vec::from_iter(survey.own_units().iter().map(|unit| {
        let reach = Reach::new(position, unit.node, turn.steps_left(position, unit), is_target);
        Striker { unit, troop: survey.troop(unit.kind), reach }
    }));
    strikers.sort_by(|a, b| b.troop.attack.total_cmp(&a.troop.attack));
    let mut in_range = position.graph.per_node(|_| Vec::new());
    for striker in &strikers {
        striker
            .reach
            .nodes()
            .skip(1)
            .filter(|&it| is_target(it))
            .for_each(|it| in_range[it].push(striker));
    }
    let assaults = position.graph.nodes().filter_map(|node| assault(survey, node, &in_range[node]));
    let (_, striker, target) =
        assaults.filter(|it| it.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(striker.reach.moves(striker.unit, target))
}

fn assault<'a>(
    survey: &Survey,
    target: Node,
    strikers: &[&'a Striker<'a>],
) -> Option<(f32, &'a Striker<'a>, Node)> {
    strikers.first()?;
    let Some(enemy) = survey.holders[target] else {
        // The town is open, so whoever is missed least walks in.
        let cost = |striker: &Striker| {
            missed_at_home(survey, striker) + survey.danger(target, &[striker.troop])
        };
        let striker = strikers.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        return Some((survey.prize(target) - cost(striker), striker, target));
    };
    let mut defenders = survey.defenders(enemy, target, &survey.stacks[target]);
    defenders.iter_mut().for_each(|defender| defender.worth *= KILL);
    let attackers = Vec::from_iter(strikers.iter().take(MOST_FIGHTERS).map(|striker| Fighter {
        strength: striker.troop.attack,
        worth: striker.troop.worth + missed_at_home(survey, striker),
    }));
    // The last winner has to advance.
    let prize = survey.prize(target) - EXPOSURE * survey.danger(target, &[strikers[0].troop]);
    let gain = forecast(&attackers, &defenders, prize);
    // Those that add nothing to the assault are not the ones to open it.
    let opener = (0..attackers.len())
        .find(|&first| forecast(&attackers[first + 1..], &defenders, prize) < gain)?;
    Some((gain, strikers[opener], target))
}

/// How much worse off its town is without it.
fn missed_at_home(survey: &Survey, striker: &Striker) -> f32 {
    let home = striker.unit.node;
    if survey.position.towns[home] != Some(survey.seat) {
        return 0.0;
    }
    let mut rest = survey.stacks[home].clone();
    if let Some(index) = rest.iter().position(|troop| troop.worth == striker.troop.worth) {
        rest.remove(index);
    }
    (survey.danger(home, &rest) - survey.danger(home, &survey.stacks[home])).max(0.0)
}
