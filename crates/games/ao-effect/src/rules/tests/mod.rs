//! The rules by example. A message is written as its action and tags: `PlayerMove Direction=Up`.

mod field;
mod roster;
mod test_world;
