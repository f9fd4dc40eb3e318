//! Cells, moves and rectangles of cells. x grows east and y grows north.

use std::collections::VecDeque;
use std::ops::{Add, Index, IndexMut, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A place on the map, or the offset between two places.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The number of steps between two cells, if nothing is in the way.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }

    /// The square within `radius`, row by row from the north-west corner.
    pub fn around(self, radius: i32) -> impl Iterator<Item = Cell> + Clone {
        let row = move |dy: i32| (-radius..radius + 1).map(move |dx| self + Cell::new(dx, -dy));
        (-radius..radius + 1).flat_map(row)
    }

    /// This cell and the eight next to it.
    pub fn block(self) -> [Cell; 9] {
        Move::ALL.map(|direction| self + direction)
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// A step by the compass, or `H` to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Move {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
    H,
}

impl Move {
    /// The eight moves that leave the cell, clockwise from north.
    pub const STEPS: [Self; 8] =
        [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];
    /// The eight steps, and then `H`.
    pub const ALL: [Self; 9] =
        [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW, Self::H];

    pub const fn offset(self) -> Cell {
        const OFFSETS: [(i32, i32); 9] =
            [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 0)];
        let (x, y) = OFFSETS[self as usize];
        Cell::new(x, y)
    }
}

impl Add<Move> for Cell {
    type Output = Self;

    fn add(self, direction: Move) -> Self {
        self + direction.offset()
    }
}

/// The distance of a cell that no path leads to.
pub const UNREACHED: u16 = u16::MAX;

/// A value for each cell of a rectangle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid<T> {
    south_west: Cell,
    width: i32,
    height: i32,
    values: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(south_west: Cell, north_east: Cell, value: impl FnMut(Cell) -> T) -> Self {
        let Cell { x: width, y: height } = north_east - south_west + Cell::new(1, 1);
        let mut grid = Self { south_west, width, height, values: Vec::new() };
        grid.values = grid.cells().map(value).collect();
        grid
    }

    /// The south-west corner and the north-east corner.
    pub fn corners(&self) -> (Cell, Cell) {
        (self.south_west, self.south_west + Cell::new(self.width - 1, self.height - 1))
    }

    pub fn area(&self) -> usize {
        self.values.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let Self { south_west, width, .. } = *self;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| south_west + Cell::new(x, y)))
    }

    fn position(&self, cell: Cell) -> Option<usize> {
        let Cell { x, y } = cell - self.south_west;
        let inside = (x as u32) < (self.width as u32) && (y as u32) < (self.height as u32);
        inside.then(|| (y * self.width + x) as usize)
    }

    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.values.get(self.position(cell)?)
    }

    pub fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        let position = self.position(cell)?;
        self.values.get_mut(position)
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        let values = self.values.iter().map(convert).collect();
        Grid { south_west: self.south_west, width: self.width, height: self.height, values }
    }

    /// How many `steps` each cell is from the nearest start, over `open` cells.
    pub fn distances(
        &self,
        starts: impl IntoIterator<Item = Cell>,
        steps: &[Move],
        open: impl Fn(&T) -> bool,
    ) -> Grid<u16> {
        let mut distances = self.map(|_| UNREACHED);
        let mut queue = VecDeque::new();
        for start in starts {
            if let Some(distance) = distances.get_mut(start) {
                *distance = 0;
                queue.push_back((start, 0));
            }
        }
        while let Some((cell, distance)) = queue.pop_front() {
            let further = (UNREACHED - 1).min(distance + 1);
            for &direction in steps {
                if let Some(next) = self.position(cell + direction)
                    && distances.values[next] == UNREACHED
                    && open(&self.values[next])
                {
                    distances.values[next] = further;
                    queue.push_back((cell + direction, further));
                }
            }
        }
        distances
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        self.get(cell).expect("the cell is inside the grid")
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        self.get_mut(cell).expect("the cell is inside the grid")
    }
}
