//! Where the next towns go, and which unit walks to each.

use super::survey::Survey;
use super::weights::{SITE_IN_THE_REAR, SITE_SPOILED, SITE_WALK};
use crate::graph::{Node, PerNode, UNREACHED};
use crate::rules::{Position, TOWN_INCOME};

pub struct Errand {
    /// The index of the unit among the player's.
    pub settler: usize,
    pub site: Node,
    pub way: PerNode<u32>,
}

pub struct Settling {
    pub errands: Vec<Errand>,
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

pub fn plan(survey: &Survey) -> Settling {
    let (seat, graph) = (survey.seat, &survey.position.graph);
    let mut future = survey.position.clone();
    let to_enemy = graph.distances(graph.nodes().filter(|&it| survey.is_enemy(future.towns[it])));
    let to_home = graph.distances(future.towns_of(seat));
    let mut free = Vec::from_iter(0..survey.own_units().len());
    free.retain(|&index| future.type_of(&survey.own_units()[index]).speed > 0);
    let mut errands = Vec::new();
    loop {
        let is_open = |&node: &Node| {
            future.town_in_the_way(node).is_none() && !survey.is_enemy(survey.holders[node])
        };
        let mut sites = Vec::from_iter(graph.nodes().filter(is_open));
        let walks = graph.distances(free.iter().map(|&index| survey.own_units()[index].node));
        let merits = sites.iter().filter(|&&site| walks[site] != UNREACHED).map(|&site| {
            let spoiled = graph
                .neighbours(site)
                .iter()
                .filter(|near| sites.binary_search(near).is_ok())
                .count();
            let merit = income_from(&mut future, seat, site)
                - SITE_WALK * walks[site] as f32
                - SITE_SPOILED * spoiled as f32
                - SITE_IN_THE_REAR * to_enemy[site].min(12) as f32;
            (merit, site)
        });
        let Some((_, site)) = merits.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            sites.retain(|&site| to_home[site] <= to_enemy[site]);
            return Settling { errands, spare_sites: sites };
        };
        let way = graph.distances([site]);
        let nearest = (0..free.len()).min_by_key(|&it| way[survey.own_units()[free[it]].node]);
        errands.extend(nearest.map(|it| Errand { settler: free.remove(it), site, way }));
        future.towns[site] = Some(seat);
    }
}
