//! Generated maps: one player's land, turned about the centre once for each player. Joining only
//! close points keeps the drawing free of crossings, and cutting roads makes the chokepoints.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use botyard_core::{Rng, Seed};
use serde_json::Number;

use super::file::MapFile;
use crate::graph::{UNREACHED, distances};

const NODES_PER_PLAYER: usize = 20;
/// The edges between two neighbouring starts. With fewer, rushing pays too well.
const BETWEEN_STARTS: RangeInclusive<u32> = 8..=10;
/// The least distance between two nodes, in the units of `positions`.
const SPACING: f64 = 100.0;
/// Leaves enough room that random points fit, and little enough that they lie evenly.
const AREA_PER_NODE: f64 = 1.25 * SPACING * SPACING;
const ROADS_AT_START: usize = 3;
/// The most roads between the land of a player and that of the next.
const MAX_PASSES: usize = 2;
/// The most random points that are tried for one map.
const MAX_TRIES: usize = 2000;

/// An x and a y. The map's centre is at (0, 0).
type Point = [f64; 2];
/// The indexes of the two points that a road joins.
type Road = [usize; 2];

pub fn generate(players: usize, seed: Seed) -> MapFile {
    let mut rng = Rng::new(seed, "map");
    loop {
        if let Some(points) = scatter_points(players, &mut rng)
            && let Some(map) = MapBuilder::join_close_points(points).finish(&mut rng)
        {
            return map;
        }
    }
}

/// Gives the points of the first player, then those of the next, or `None` if they do not fit.
fn scatter_points(players: usize, rng: &mut Rng) -> Option<Vec<Point>> {
    let area = AREA_PER_NODE * (players * NODES_PER_PLAYER) as f64;
    let radius = f64::sqrt(area * 2.0 / TAU);
    let mut orbits: Vec<Vec<Point>> = Vec::new();
    for _ in 0..MAX_TRIES {
        let orbit = random_orbit(players, radius, rng);
        let mut others = orbits.iter().flatten().chain(&orbit[1..]);
        if others.all(|&other| squared(orbit[0], other) >= SPACING * SPACING) {
            orbits.push(orbit);
        }
        if orbits.len() == NODES_PER_PLAYER {
            let points_of = |player: usize| orbits.iter().map(move |orbit| orbit[player]);
            return Some((0..players).flat_map(points_of).collect());
        }
    }
    None
}

/// A random point within `radius`, as each player has it.
fn random_orbit(players: usize, radius: f64, rng: &mut Rng) -> Vec<Point> {
    let mut fraction = || rng.below(1 << 20) as f64 / f64::from(1 << 20);
    let outwards = fraction();
    let around = fraction();
    let point_of = |player| {
        // Unlike the system's, this sine is the same on every machine.
        let (sin, cos) = libm::sincos((player as f64 + around) * TAU / players as f64);
        [-cos, -sin].map(|part| part * radius * outwards.sqrt())
    };
    (0..players).map(point_of).collect()
}

/// One attempt at a map. Its steps give `None` when the attempt has failed.
struct MapBuilder {
    /// Point `i + NODES_PER_PLAYER` is point `i` turned on by one player.
    points: Vec<Point>,
    neighbours: Vec<Vec<usize>>,
}

impl MapBuilder {
    /// Makes part of the Gabriel graph, which is planar: no third point is near a road's circle.
    fn join_close_points(points: Vec<Point>) -> Self {
        let mut builder = Self { neighbours: vec![Vec::new(); points.len()], points };
        for from in 0..NODES_PER_PLAYER {
            for to in from + 1..builder.points.len() {
                if builder.can_join(builder.points[from], builder.points[to]) {
                    builder.set_road([from, to], true);
                }
            }
        }
        builder
    }

    fn can_join(&self, from: Point, to: Point) -> bool {
        let length_squared = squared(from, to);
        let is_out_of_the_way = |&third: &Point| {
            let is_an_end = third == from || third == to;
            is_an_end || squared(from, third) + squared(to, third) > 1.2 * length_squared
        };
        length_squared < 4.0 * SPACING * SPACING && self.points.iter().all(is_out_of_the_way)
    }

    /// Adds or removes a road, for every player alike.
    fn set_road(&mut self, road: Road, exists: bool) {
        for turn in (0..self.points.len()).step_by(NODES_PER_PLAYER) {
            let [from, to] = road.map(|end| (end + turn) % self.points.len());
            for (from, to) in [(from, to), (to, from)] {
                self.neighbours[from].retain(|&other| other != to);
                if exists {
                    self.neighbours[from].push(to);
                }
            }
        }
    }

    /// Every road, in both directions.
    fn roads(&self) -> impl Iterator<Item = Road> {
        let from_each = self.neighbours.iter().enumerate();
        from_each.flat_map(|(from, all)| all.iter().map(move |&to| [from, to]))
    }

    fn finish(mut self, rng: &mut Rng) -> Option<MapFile> {
        let start = self.choose_start()?;
        while self.neighbours[start].len() > ROADS_AT_START {
            let neighbour = rng.pick(&self.neighbours[start])?;
            self.set_road([start, neighbour], false);
        }
        self.narrow_passes(start, rng)?;
        self.lengthen_way(start, rng)?;
        self.is_playable(start).then(|| self.to_file(start))
    }

    /// The first player's outermost point that has enough roads.
    fn choose_start(&self) -> Option<usize> {
        let mut outermost = Vec::from_iter(0..NODES_PER_PLAYER);
        let outwards = |&point: &usize| squared(self.points[point], [0.0; 2]);
        outermost.sort_by(|a, b| outwards(b).total_cmp(&outwards(a)));
        outermost.into_iter().find(|&point| self.neighbours[point].len() >= ROADS_AT_START)
    }

    /// The start of each player, given that of the first.
    fn starts(&self, start: usize) -> impl Iterator<Item = usize> {
        (start..self.points.len()).step_by(NODES_PER_PLAYER)
    }

    /// Cuts roads between the land of a player and that of the next, until few are left.
    fn narrow_passes(&mut self, start: usize, rng: &mut Rng) -> Option<()> {
        let starts = Vec::from_iter(self.starts(start).map(|point| self.points[point]));
        let nearest_seat = |point: &Point| {
            let distance = |&seat: &usize| squared(*point, starts[seat]);
            (0..starts.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let owners = Vec::from_iter(self.points.iter().filter_map(nearest_seat));
        let is_pass = |&[from, to]: &Road| owners[from] == 0 && owners[to] == 1;
        // Two players meet on both sides.
        let most = if starts.len() == 2 { 2 * MAX_PASSES } else { MAX_PASSES };
        loop {
            let passes = Vec::from_iter(self.roads().filter(is_pass));
            if passes.len() <= most {
                return Some(());
            }
            self.cut_one_of(passes, start, rng)?;
        }
    }

    /// Cuts roads on the shortest ways between two starts, until those are long enough.
    fn lengthen_way(&mut self, start: usize, rng: &mut Rng) -> Option<()> {
        loop {
            let to_own = distances(&self.neighbours, [start]);
            let to_next = distances(&self.neighbours, [start + NODES_PER_PLAYER]);
            let way = to_next[start];
            if way >= *BETWEEN_STARTS.start() {
                return Some(());
            }
            let is_on_the_way = |&[from, to]: &Road| to_own[from].saturating_add(to_next[to]) < way;
            let roads = self.roads().filter(is_on_the_way).collect();
            self.cut_one_of(roads, start, rng)?;
        }
    }

    /// Cuts a random one of the roads, but makes no dead end and leaves the start its roads.
    fn cut_one_of(&mut self, mut roads: Vec<Road>, start: usize, rng: &mut Rng) -> Option<()> {
        let can_spare =
            |&end: &usize| self.neighbours[end].len() > 2 && end % NODES_PER_PLAYER != start;
        roads.retain(|road| road.iter().all(can_spare));
        let road = rng.pick(&roads)?;
        self.set_road(road, false);
        Some(())
    }

    /// Whether all points are connected, and the starts are the right distance apart.
    fn is_playable(&self, start: usize) -> bool {
        let distances = distances(&self.neighbours, [start]);
        let is_far = |other: usize| distances[other] >= *BETWEEN_STARTS.start();
        !distances.contains(&UNREACHED)
            && BETWEEN_STARTS.contains(&distances[start + NODES_PER_PLAYER])
            && self.starts(start).skip(1).all(is_far)
    }

    fn to_file(&self, start: usize) -> MapFile {
        let rounded = |coordinate: f64| Number::from(coordinate.round() as i32);
        let position = |(index, point): (usize, &Point)| (name(index), point.map(rounded));
        MapFile {
            starts: self.starts(start).map(name).collect(),
            edges: self.roads().map(|road| road.map(name)).collect(),
            positions: self.points.iter().enumerate().map(position).collect(),
        }
    }
}

/// The name of a point: `A1` to `A20` for the first player, then from `B1` on.
fn name(point: usize) -> String {
    let letter = char::from(b'A' + (point / NODES_PER_PLAYER) as u8);
    let number = point % NODES_PER_PLAYER + 1;
    format!("{letter}{number}")
}

/// The square of the distance between two points.
fn squared([ax, ay]: Point, [bx, by]: Point) -> f64 {
    (ax - bx) * (ax - bx) + (ay - by) * (ay - by)
}

#[cfg(test)]
mod tests {
    use botyard_core::Map as _;

    use super::*;
    use crate::Map;
    use crate::graph::Node;

    fn maps() -> impl Iterator<Item = Map> {
        (2..=6).flat_map(|players| (0..20).map(move |seed| Map::generate(players, Seed(seed))))
    }

    #[test]
    fn a_map_looks_the_same_from_every_start() {
        for Map { graph, starts, .. } in maps() {
            let point = |node| (0..).find(|&point| name(point) == graph.name(node)).unwrap();
            let turned = graph.per_node(|node| {
                graph.find(&name((point(node) + NODES_PER_PLAYER) % graph.nodes().len())).unwrap()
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
            let at =
                |node: Node| map.positions[&node].each_ref().map(|part| part.as_i64().unwrap());
            let side = |[a, b]: [Node; 2], c: Node| {
                let [ax, ay] = at(a);
                let [bx, by] = at(b);
                let [cx, cy] = at(c);
                i64::signum((bx - ax) * (cy - ay) - (by - ay) * (cx - ax))
            };
            let splits = |line, [a, b]: [Node; 2]| side(line, a) * side(line, b) < 0;
            let edges = map.graph.edges();
            for &one in edges {
                for &other in edges {
                    assert!(!(splits(one, other) && splits(other, one)), "{map}");
                }
            }
        }
    }
}
