//! Generated maps. Whatever is drawn for one hill is drawn for all, so every seat has the same map.

use std::ops::RangeInclusive;

use botyard_core::{Rng, Seed};

use super::terrain::{MAX_COLONIES, Terrain};
use crate::grid::{Cell, Grid, Move, UNREACHED};

/// The least distance between two hills.
const HILL_GAP: i32 = 16;
/// The least distance from a hill to the edge of the map.
const HILL_MARGIN: i32 = 4;
/// The least distance between two piles.
const PILE_GAP: i32 = 3;
const LAKES: usize = 4;
const WALLS: usize = 3;
const PILES_PER_ZONE: usize = 3;
const STRAIGHT: [Move; 4] = [Move::N, Move::E, Move::S, Move::W];

/// A part of the map that gets piles of like sizes.
struct Zone {
    sizes: RangeInclusive<i32>,
    /// Whether a cell is in it, by the steps from its own hill and from the nearest other hill.
    holds: fn(i32, i32) -> bool,
}

const ZONES: [Zone; 3] = [
    Zone { sizes: 2..=4, holds: |own, _| (3..=6).contains(&own) },
    Zone { sizes: 3..=6, holds: |own, other| (7..=12).contains(&own) && other - own >= 5 },
    Zone { sizes: 6..=9, holds: |own, other| own <= 18 && (0..=2).contains(&(other - own)) },
];

pub fn generate(players: usize, seed: Seed) -> Grid<Terrain> {
    let mut rng = Rng::new(seed, "map");
    let colonies = players.next_power_of_two().clamp(2, MAX_COLONIES);
    let mirrored = rng.one_in(3);
    loop {
        if let Some(terrain) = MapBuilder::new(colonies, mirrored).build(&mut rng) {
            return terrain;
        }
    }
}

/// One attempt at a map.
struct MapBuilder {
    colonies: usize,
    /// Whether two colonies face each other in a mirror, and not by a half turn.
    mirrored: bool,
    /// The highest coordinate.
    last: i32,
    terrain: Grid<Terrain>,
}

impl MapBuilder {
    fn new(colonies: usize, mirrored: bool) -> Self {
        let last = match colonies {
            2 => 31,
            4 => 49,
            _ => 69,
        };
        let terrain = Grid::from_fn(Cell::default(), Cell::new(last, last), |Cell { x, y }| {
            if x % last == 0 || y % last == 0 { Terrain::Water } else { Terrain::Ground }
        });
        Self { colonies, mirrored, last, terrain }
    }

    /// The cell and its symmetric copies, one for each seat.
    fn images(&self, Cell { x, y }: Cell) -> Vec<Cell> {
        let far_x = self.last - x;
        let far_y = self.last - y;
        let opposite =
            if self.colonies == 2 && self.mirrored { (far_x, y) } else { (far_x, far_y) };
        let turns = [(x, y), opposite, (far_y, x), (y, far_x)];
        let reflections = turns.map(|(x, y)| (y, x));
        let all = turns.into_iter().chain(reflections);
        all.take(self.colonies).map(|(x, y)| Cell::new(x, y)).collect()
    }

    fn images_are_apart(&self, cell: Cell, gap: i32) -> bool {
        self.images(cell)[1..].iter().all(|image| image.distance(cell) >= gap)
    }

    fn paint(&mut self, cell: Cell, terrain: Terrain) {
        for image in self.images(cell) {
            if let Some(value) = self.terrain.get_mut(image) {
                *value = terrain;
            }
        }
    }

    fn random_cell(&self, margin: i32, rng: &mut Rng) -> Cell {
        let x = rng.between(margin, self.last - margin);
        let y = rng.between(margin, self.last - margin);
        Cell::new(x, y)
    }

    /// Gives `None` if chance has left no room for something.
    fn build(mut self, rng: &mut Rng) -> Option<Grid<Terrain>> {
        let hill = std::iter::repeat_with(|| self.random_cell(HILL_MARGIN, rng))
            .find(|&cell| self.images_are_apart(cell, HILL_GAP))?;
        for _ in 0..LAKES {
            self.draw_lake(rng);
        }
        for _ in 0..WALLS {
            self.draw_wall(rng);
        }
        for cell in hill.around(2) {
            self.paint(cell, Terrain::Ground);
        }
        let hills = self.images(hill);
        for (seat, &cell) in hills.iter().enumerate() {
            self.terrain[cell] = Terrain::Hill(seat as u8);
        }
        self.flood_ground_cut_off_from(hill);
        if hills.iter().any(|&cell| self.terrain[cell] == Terrain::Water) {
            return None;
        }
        self.scatter_piles(&hills, rng)?;
        Some(self.terrain)
    }

    fn draw_lake(&mut self, rng: &mut Rng) {
        let mut cell = self.random_cell(2, rng);
        for _ in 0..rng.between(3, 8) {
            for part in [Move::H, Move::E, Move::N, Move::NE] {
                self.paint(cell + part, Terrain::Water);
            }
            cell = cell + STRAIGHT[rng.below(STRAIGHT.len())];
        }
    }

    fn draw_wall(&mut self, rng: &mut Rng) {
        let mut cell = self.random_cell(2, rng);
        let direction = STRAIGHT[rng.below(STRAIGHT.len())];
        for _ in 0..rng.between(4, 8) {
            self.paint(cell, Terrain::Water);
            cell = cell + direction;
        }
    }

    /// The ground that is left connects without a diagonal step between two cells of water.
    fn flood_ground_cut_off_from(&mut self, hill: Cell) {
        let reach = self.terrain.distances([hill], &STRAIGHT, is_land);
        for cell in reach.cells().filter(|&cell| reach[cell] == UNREACHED) {
            self.terrain[cell] = Terrain::Water;
        }
    }

    /// Gives `None` if a zone has too little room.
    fn scatter_piles(&mut self, hills: &[Cell], rng: &mut Rng) -> Option<()> {
        let own = self.terrain.distances([hills[0]], &Move::STEPS, is_land);
        let other = self.terrain.distances(hills[1..].iter().copied(), &Move::STEPS, is_land);
        for zone in ZONES {
            let mut sites: Vec<Cell> = own
                .cells()
                .filter(|&cell| (zone.holds)(own[cell].into(), other[cell].into()))
                .filter(|&cell| self.images_are_apart(cell, PILE_GAP))
                .collect();
            for _ in 0..PILES_PER_ZONE {
                sites.retain(|&cell| self.is_clear_of_piles(cell));
                let site = rng.pick(&sites)?;
                let size = rng.between(*zone.sizes.start(), *zone.sizes.end());
                self.paint(site, Terrain::Pile(size as u8));
            }
        }
        Some(())
    }

    fn is_clear_of_piles(&self, site: Cell) -> bool {
        let is_pile = |cell| matches!(self.terrain.get(cell), Some(Terrain::Pile(_)));
        !site.around(PILE_GAP - 1).any(is_pile)
    }
}

fn is_land(terrain: &Terrain) -> bool {
    *terrain != Terrain::Water
}

#[cfg(test)]
mod tests {
    use botyard_core::Map as _;

    use super::*;
    use crate::Map;

    fn maps() -> impl Iterator<Item = (usize, Map)> {
        let maps_for =
            |players| (0..25).map(move |seed| (players, Map::generate(players, Seed(seed))));
        (1..=8).flat_map(maps_for)
    }

    #[test]
    fn maps_have_a_border_water_inside_and_nine_piles_a_colony() {
        for (players, map) in maps() {
            let mut sizes = [(2, 31), (4, 49), (8, 69)].into_iter();
            let (colonies, last) = sizes.find(|&(colonies, _)| colonies >= players).unwrap();
            assert_eq!(map.hills.len(), colonies);
            assert_eq!(map.terrain.corners(), (Cell::new(0, 0), Cell::new(last, last)));
            let (border, inside): (Vec<Cell>, Vec<Cell>) =
                map.terrain.cells().partition(|cell| cell.x % last == 0 || cell.y % last == 0);
            assert!(border.iter().all(|&cell| map.terrain[cell] == Terrain::Water));
            assert!(inside.iter().any(|&cell| map.terrain[cell] == Terrain::Water));
            let piles =
                inside.iter().filter(|&&cell| matches!(map.terrain[cell], Terrain::Pile(_)));
            assert_eq!(piles.count(), 9 * colonies);
        }
    }

    #[test]
    fn every_hill_reaches_all_land_and_finds_the_same_things_at_the_same_distances() {
        for (_, map) in maps() {
            let surroundings = |hill: Cell| {
                let distances = map.terrain.distances([hill], &Move::STEPS, is_land);
                let mut found: Vec<(u16, char)> = map
                    .terrain
                    .cells()
                    .filter(|&cell| is_land(&map.terrain[cell]))
                    .map(|cell| (distances[cell], map.terrain[cell].symbol().min('A')))
                    .collect();
                found.sort();
                found
            };
            let first = surroundings(map.hills[0]);
            assert!(first.last().unwrap().0 < UNREACHED, "{map}");
            assert!(first.iter().any(|&(steps, symbol)| steps <= 6 && symbol.is_ascii_digit()));
            assert!(map.hills.iter().all(|&hill| surroundings(hill) == first), "{map}");
        }
    }
}
