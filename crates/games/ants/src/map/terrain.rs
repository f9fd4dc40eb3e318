//! What the cells of a map are made of, and the symbols that stand for them.

/// The most colonies in a match. Their hills have the letters A to H.
pub const MAX_COLONIES: usize = 8;

/// What one cell of a map is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Terrain {
    Water,
    Ground,
    /// The hill of the seat with this number.
    Hill(u8),
    /// A pile that starts with this much food.
    Pile(u8),
}

impl Terrain {
    pub(super) fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            '%' => Some(Self::Water),
            '.' => Some(Self::Ground),
            'A'..='H' => Some(Self::Hill(symbol as u8 - b'A')),
            '1'..='9' => Some(Self::Pile(symbol as u8 - b'0')),
            _ => None,
        }
    }

    pub(super) fn symbol(self) -> char {
        match self {
            Self::Water => '%',
            Self::Ground => '.',
            Self::Hill(seat) => (b'A' + seat).into(),
            Self::Pile(size) => (b'0' + size).into(),
        }
    }
}
