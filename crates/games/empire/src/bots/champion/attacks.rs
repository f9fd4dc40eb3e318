//! Choosing the next attack.

use super::analysis::{Analysis, UnitStats};
use super::battle::{Combatant, MAX_COMBATANTS, forecast};
use super::reach::Reach;
use super::weights::{EXPOSURE, KILL};
use crate::graph::Node;
use crate::rules::{Action, Turn, Unit};

/// One of the player's units, and the nodes that it can attack.
struct Attacker<'a> {
    unit: &'a Unit,
    stats: UnitStats,
    reach: Reach,
}

/// An assault on one node, and what it is expected to gain.
struct Assault<'a> {
    gain: f32,
    /// The unit that attacks first.
    opener: &'a Attacker<'a>,
    target: Node,
}

/// The moves of one unit, which opens the assault that pays best.
pub fn best(analysis: &Analysis, turn: &Turn) -> Option<Vec<Action>> {
    let position = analysis.position;
    let is_target = |node| analysis.is_enemy(analysis.owner(node));
    let mut attackers = Vec::with_capacity(analysis.own_units().len());
    for unit in analysis.own_units() {
        let reach = Reach::new(position, unit.node, turn.steps_left(position, unit), is_target);
        attackers.push(Attacker { unit, stats: analysis.stats(unit.kind), reach });
    }
    attackers.sort_by(|a, b| b.stats.attack.total_cmp(&a.stats.attack));
    let mut in_range = position.graph.per_node(|_| Vec::new());
    for attacker in &attackers {
        for target in attacker.reach.nodes().skip(1).filter(|&node| is_target(node)) {
            in_range[target].push(attacker);
        }
    }
    let assault_on = |node| assault(analysis, node, &in_range[node]);
    let assaults = position.graph.nodes().filter_map(assault_on);
    let paying = assaults.filter(|assault| assault.gain > 0.0);
    let Assault { opener, target, .. } = paying.max_by(|a, b| a.gain.total_cmp(&b.gain))?;
    Some(opener.reach.moves(opener.unit, target))
}

/// Plans an assault by the attackers in range of a node, who come strongest first.
fn assault<'a>(
    analysis: &Analysis,
    target: Node,
    attackers: &[&'a Attacker<'a>],
) -> Option<Assault<'a>> {
    let strongest = attackers.first()?;
    let Some(enemy) = analysis.holders[target] else {
        // The town is open, so whoever is missed least walks in.
        let cost = |attacker: &Attacker| {
            cost_of_leaving(analysis, attacker) + analysis.danger(target, &[attacker.stats])
        };
        let opener = attackers.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let gain = analysis.town_value(target) - cost(opener);
        return Some(Assault { gain, opener, target });
    };
    let mut defenders = analysis.defenders(enemy, target, &analysis.stacks[target]);
    for defender in &mut defenders {
        defender.worth *= KILL;
    }
    let as_combatant = |attacker: &&Attacker| Combatant {
        strength: attacker.stats.attack,
        worth: attacker.stats.worth + cost_of_leaving(analysis, attacker),
    };
    let combatants = Vec::from_iter(attackers.iter().take(MAX_COMBATANTS).map(as_combatant));
    // The last winner has to advance.
    let exposure = EXPOSURE * analysis.danger(target, &[strongest.stats]);
    let town_value = analysis.town_value(target) - exposure;
    let gain = forecast(&combatants, &defenders, town_value);
    // Those that add nothing to the assault are not the ones to open it.
    let adds_gain =
        |&index: &usize| forecast(&combatants[index + 1..], &defenders, town_value) < gain;
    let opener = attackers[(0..combatants.len()).find(adds_gain)?];
    Some(Assault { gain, opener, target })
}

/// How much more danger an attacker's own town is in without it.
fn cost_of_leaving(analysis: &Analysis, attacker: &Attacker) -> f32 {
    let home = attacker.unit.node;
    if analysis.position.towns[home] != Some(analysis.seat) {
        return 0.0;
    }
    let mut rest = analysis.stacks[home].clone();
    if let Some(index) = rest.iter().position(|stats| stats.worth == attacker.stats.worth) {
        rest.remove(index);
    }
    let added_danger = analysis.danger(home, &rest) - analysis.danger(home, &analysis.stacks[home]);
    added_danger.max(0.0)
}
