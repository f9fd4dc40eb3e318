//! Generated maps: one player's land, turned about the centre once for each player. Joining only
//! close points keeps the drawing free of crossings, and cutting roads makes the chokepoints.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use botyard_core::{Rng, Seed};

use super::{Map, MapFile};
use crate::graph::distances;

const NODES_A_PLAYER: usize = 20;
/// Any closer, and rushing pays too well.
const BETWEEN_STARTS: RangeInclusive<u32> = 8..=10;
/// The least distance between two nodes, in the units of `positions`.
const SPACING: f64 = 100.0;
/// Leaves enough room that random points fit, and little enough that they lie evenly.
const AREA_A_NODE: f64 = 1.25 * SPACING * SPACING;
const ROADS_AT_START: usize = 3;
/// The most roads between the land of a player and that of the next.
const MOST_PASSES: usize = 2;

type Point = [f64; 2];

pub fn generate(players: usize, seed: Seed) -> Map {
    let mut rng = Rng::new(seed, "map");
    loop {
        if let Some(map) = Draft::scatter(players, &mut rng).and_then(|it| it.finish(&mut rng)) {
            return map;
        }
    }
}

/// Point `i + NODES_A_PLAYER` is point `i` turned on by one player.
struct Draft {
    points: Vec<Point>,
    neighbours: Vec<Vec<usize>>,
}

impl Draft {
    fn scatter(players: usize, rng: &mut Rng) -> Option<Self> {
        let radius = (AREA_A_NODE * (players * NODES_A_PLAYER) as f64 * 2.0 / TAU).sqrt();
        let mut orbits: Vec<Vec<Point>> = Vec::new();
        for _ in 0..2000 {
            let [outwards, around] =
                [(); 2].map(|()| rng.below(1 << 20) as f64 / f64::from(1 << 20));
            let orbit = Vec::from_iter((0..players).map(|player| {
                // Unlike the system's, this sine is the same on every machine.
                let (sin, cos) = libm::sincos((player as f64 + around) * TAU / players as f64);
                [-cos, -sin].map(|part| part * radius * outwards.sqrt())
            }));
            let mut others = orbits.iter().flatten().chain(&orbit[1..]);
            if others.all(|&other| squared(orbit[0], other) >= SPACING * SPACING) {
                orbits.push(orbit);
            }
            if orbits.len() == NODES_A_PLAYER {
                let points = (0..players).flat_map(|turn| orbits.iter().map(move |it| it[turn]));
                return Some(Self::join_close_points(points.collect()));
            }
        }
        None
    }

    /// A subgraph of Gabriel's, which is planar: no third point lies in or near a road's circle.
    fn join_close_points(points: Vec<Point>) -> Self {
        let mut draft = Self { neighbours: vec![Vec::new(); points.len()], points };
        for from in 0..NODES_A_PLAYER {
            for to in from + 1..draft.points.len() {
                let (a, b) = (draft.points[from], draft.points[to]);
                let is_clear = |c: &Point| {
                    [a, b].contains(c) || squared(a, *c) + squared(b, *c) > 1.2 * squared(a, b)
                };
                if squared(a, b) < 4.0 * SPACING * SPACING && draft.points.iter().all(is_clear) {
                    draft.set_road([from, to], true);
                }
            }
        }
        draft
    }

    /// For every player alike.
    fn set_road(&mut self, road: [usize; 2], exists: bool) {
        for turn in (0..self.points.len()).step_by(NODES_A_PLAYER) {
            let [from, to] = road.map(|end| (end + turn) % self.points.len());
            for (from, to) in [(from, to), (to, from)] {
                self.neighbours[from].retain(|&other| other != to);
                self.neighbours[from].extend(exists.then_some(to));
            }
        }
    }

    fn roads(&self) -> impl Iterator<Item = [usize; 2]> {
        let from_each = self.neighbours.iter().enumerate();
        from_each.flat_map(|(from, all)| all.iter().map(move |&to| [from, to]))
    }

    fn finish(mut self, rng: &mut Rng) -> Option<Map> {
        let mut outermost = Vec::from_iter(0..NODES_A_PLAYER);
        let outwards = |&point: &usize| squared(self.points[point], [0.0; 2]);
        outermost.sort_by(|a, b| outwards(b).total_cmp(&outwards(a)));
        let start =
            outermost.into_iter().find(|&it| self.neighbours[it].len() >= ROADS_AT_START)?;
        while self.neighbours[start].len() > ROADS_AT_START {
            self.set_road([start, rng.pick(&self.neighbours[start])?], false);
        }
        self.narrow_passes(start, rng)?;
        self.lengthen_way(start, rng)?;
        let map = self.to_map(start)?;
        let distances = map.graph.distances([map.starts[0]]);
        let is_far = |&other| distances[other] >= *BETWEEN_STARTS.start();
        let fits = BETWEEN_STARTS.contains(&distances[map.starts[1]])
            && map.starts[1..].iter().all(is_far);
        fits.then_some(map)
    }

    fn narrow_passes(&mut self, start: usize, rng: &mut Rng) -> Option<()> {
        let starts = Vec::from_iter(self.points[start..].iter().step_by(NODES_A_PLAYER).copied());
        let nearest = |point: &Point| {
            let distance = |&seat: &usize| squared(*point, starts[seat]);
            (0..starts.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let land = Vec::from_iter(self.points.iter().filter_map(nearest));
        // Two players meet on both sides.
        let most = if starts.len() == 2 { 2 * MOST_PASSES } else { MOST_PASSES };
        loop {
            let passes =
                Vec::from_iter(self.roads().filter(|road| road.map(|it| land[it]) == [0, 1]));
            if passes.len() <= most {
                return Some(());
            }
            self.cut_one_of(passes, start, rng)?;
        }
    }

    fn lengthen_way(&mut self, start: usize, rng: &mut Rng) -> Option<()> {
        loop {
            let [here, there] =
                [start, start + NODES_A_PLAYER].map(|end| distances(&self.neighbours, [end]));
            let way = there[start];
            if way >= *BETWEEN_STARTS.start() {
                return Some(());
            }
            let on_the_way = |&[from, to]: &[usize; 2]| here[from].saturating_add(there[to]) < way;
            self.cut_one_of(self.roads().filter(on_the_way).collect(), start, rng)?;
        }
    }

    /// Makes no dead end, and leaves the start its roads.
    fn cut_one_of(
        &mut self,
        mut roads: Vec<[usize; 2]>,
        start: usize,
        rng: &mut Rng,
    ) -> Option<()> {
        let can_spare =
            |&end: &usize| self.neighbours[end].len() > 2 && end % NODES_A_PLAYER != start;
        roads.retain(|road| road.iter().all(can_spare));
        rng.pick(&roads).map(|road| self.set_road(road, false))
    }

    /// `None` if some node is cut off.
    fn to_map(&self, start: usize) -> Option<Map> {
        let position =
            |(point, at): (usize, &Point)| (name(point), at.map(|it| (it.round() as i32).into()));
        let file = MapFile {
            starts: (start..self.points.len()).step_by(NODES_A_PLAYER).map(name).collect(),
            edges: self.roads().map(|road| road.map(name)).collect(),
            positions: self.points.iter().enumerate().map(position).collect(),
        };
        file.try_into().ok()
    }
}

/// `A1` to `A20`, then their twins from `B1` on.
fn name(point: usize) -> String {
    format!("{}{}", char::from(b'A' + (point / NODES_A_PLAYER) as u8), point % NODES_A_PLAYER + 1)
}

fn squared([ax, ay]: Point, [bx, by]: Point) -> f64 {
    (ax - bx) * (ax - bx) + (ay - by) * (ay - by)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Node;

    fn maps() -> impl Iterator<Item = Map> {
        (2..=6).flat_map(|players| (0..20).map(move |seed| generate(players, Seed(seed))))
    }

    #[test]
    fn a_map_looks_the_same_from_every_start() {
        for Map { graph, starts, .. } in maps() {
            let point = |node| (0..).find(|&point| name(point) == graph.name(node)).unwrap();
            let turned = graph.per_node(|node| {
                graph.find(&name((point(node) + NODES_A_PLAYER) % graph.nodes().len())).unwrap()
            });
            assert_eq!(graph.nodes().len(), starts.len() * 20);
            assert!(starts.windows(2).all(|pair| turned[pair[0]] == pair[1]));
            for &[from, to] in graph.edges() {
                assert!(graph.neighbours(turned[from]).contains(&turned[to]));
            }
            assert!((8..=10).contains(&graph.distances([starts[0]])[starts[1]]));
        }
    }

    #[test]
    fn no_two_edges_cross() {
        for map in maps() {
            let at = |node: Node| map.positions[&node].each_ref().map(|it| it.as_i64().unwrap());
            let side = |[a, b]: [Node; 2], c: Node| {
                let ([ax, ay], [bx, by], [cx, cy]) = (at(a), at(b), at(c));
                ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)).signum()
            };
            let splits = |line, [a, b]: [Node; 2]| side(line, a) * side(line, b) < 0;
            let edges = map.graph.edges();
            for (&one, &other) in
                edges.iter().flat_map(|it| edges.iter().map(move |other| (it, other)))
            {
                assert!(!(splits(one, other) && splits(other, one)), "{map}");
            }
        }
    }
}
