//! Where the next towns go, and which unit walks to each.

use super::analysis::Analysis;
use super::weights::{SITE_IN_THE_REAR, SITE_SPOILED, SITE_WALK};
use crate::graph::{Node, PerNode, UNREACHED};
use crate::rules::{Position, TOWN_INCOME};

/// Sends one unit to build a town on one site.
pub struct SettlerOrder {
    /// The index of the unit among the player's.
    pub settler: usize,
    pub site: Node,
    /// The edges from each node to the site.
    pub way: PerNode<u32>,
}

/// The towns that the player means to build.
pub struct ExpansionPlan {
    pub orders: Vec<SettlerOrder>,
    /// Sites that are left when every unit has one, and that no enemy town is nearer to.
    pub spare_sites: Vec<Node>,
}

/// What a town on a site adds to the player's income, or takes from an enemy's.
pub fn income_from(position: &mut Position, seat: usize, site: Node) -> f32 {
    let graph = position.graph.clone();
    let balance = |position: &Position| -> f32 {
        let owners = graph.neighbours(site).iter().filter_map(|&near| position.territory(near));
        owners.map(|owner| if owner == seat { 1.0 } else { -1.0 }).sum()
    };
    let before = balance(position);
    position.towns[site] = Some(seat);
    let after = balance(position);
    position.towns[site] = None;
    TOWN_INCOME as f32 + after - before
}

/// Gives the best site to the nearest free unit, until the sites or the units run out.
pub fn plan(analysis: &Analysis) -> ExpansionPlan {
    let Analysis { position, seat, .. } = *analysis;
    let graph = &position.graph;
    let units = analysis.own_units();
    let enemy_towns = graph.nodes().filter(|&node| analysis.is_enemy(position.towns[node]));
    let to_enemy = graph.distances(enemy_towns);
    let to_home = graph.distances(position.towns_of(seat));
    let mut free = Vec::from_iter(0..units.len());
    free.retain(|&index| position.type_of(&units[index]).speed > 0);
    let mut future = position.clone();
    let mut orders = Vec::new();
    loop {
        let is_open = |&node: &Node| {
            future.town_in_the_way(node).is_none() && !analysis.is_enemy(analysis.holders[node])
        };
        let mut sites = Vec::from_iter(graph.nodes().filter(is_open));
        let walks = graph.distances(free.iter().map(|&index| units[index].node));
        let Some(site) = best_site(&mut future, seat, &sites, &walks, &to_enemy) else {
            sites.retain(|&site| to_home[site] <= to_enemy[site]);
            return ExpansionPlan { orders, spare_sites: sites };
        };
        let way = graph.distances([site]);
        if let Some(nearest) = (0..free.len()).min_by_key(|&place| way[units[free[place]].node]) {
            orders.push(SettlerOrder { settler: free.remove(nearest), site, way });
        }
        future.towns[site] = Some(seat);
    }
}

/// The best of the sorted sites that a free unit can walk to. Of equal ones it is the last.
fn best_site(
    future: &mut Position,
    seat: usize,
    sites: &[Node],
    walks: &PerNode<u32>,
    to_enemy: &PerNode<u32>,
) -> Option<Node> {
    let with_score = |&site: &Node| {
        let neighbours = future.graph.neighbours(site).iter();
        let spoiled = neighbours.filter(|near| sites.binary_search(near).is_ok()).count();
        let score = income_from(future, seat, site)
            - SITE_WALK * walks[site] as f32
            - SITE_SPOILED * spoiled as f32
            - SITE_IN_THE_REAR * to_enemy[site].min(12) as f32;
        (site, score)
    };
    let reachable = sites.iter().filter(|&&site| walks[site] != UNREACHED);
    let (site, _) = reachable.map(with_score).max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(site)
}
