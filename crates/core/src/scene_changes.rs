//! What has changed from one scene to the next. The viewer's `scene-changes.js` carries it out.

use std::cmp::Ordering;
use std::fmt::Display;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

/// The letter for a row in which every number falls by one. The other 26 shifts follow it.
const FIRST_SHIFT_LETTER: u8 = b'@';

/// A list of edits to a scene's JSON. Each method changes a part of the typed scene, and notes the
/// same edit. A path names that part as the JSON does, such as `players.0.money`.
///
/// ```
/// let mut money = 5;
/// let mut changes = botyard_core::SceneChanges::default();
/// changes.set("money", &mut money, 5);
/// changes.set("money", &mut money, 8);
/// assert_eq!(serde_json::to_string(&changes).unwrap(), r#"[["set","money",8]]"#);
/// ```
#[derive(Debug, Default, Serialize)]
pub struct SceneChanges(Vec<Box<RawValue>>);

impl SceneChanges {
    /// Replaces a value, and says whether it differed.
    pub fn set<T: PartialEq + Serialize>(
        &mut self,
        path: impl Display,
        old: &mut T,
        new: T,
    ) -> bool {
        if *old == new {
            return false;
        }
        self.note(("set", format_args!("{path}"), &new));
        *old = new;
        true
    }

    /// Takes an item out of a list, if the list is that long.
    pub fn remove<T: Serialize>(&mut self, path: impl Display, list: &mut Vec<T>, index: usize) {
        if index < list.len() {
            list.remove(index);
            self.note_splice::<T>(&path, index, 1, &[]);
        }
    }

    /// Replaces a list, and notes only the items that differ. It notes the fewest if both lists
    /// are sorted by `key`.
    pub fn set_sorted<T: PartialEq + Serialize, Key: Ord>(
        &mut self,
        path: impl Display,
        old: &mut Vec<T>,
        new: Vec<T>,
        key: impl Fn(&T) -> Key,
    ) {
        let mut passed = 0;
        let mut index = 0;
        while let (Some(old_item), Some(new_item)) = (old.get(passed), new.get(index)) {
            let (removed, added) = match key(old_item).cmp(&key(new_item)) {
                Ordering::Less => (1, 0),
                Ordering::Equal => (1, 1),
                Ordering::Greater => (0, 1),
            };
            if old_item != new_item {
                self.note_splice(&path, index, removed, &new[index..index + added]);
            }
            passed += removed;
            index += added;
        }
        if passed < old.len() || index < new.len() {
            self.note_splice(&path, index, old.len() - passed, &new[index..]);
        }
        *old = new;
    }

    /// Replaces a list whose items are arrays of three `numbers`. If none of those has changed by
    /// more than one, and items were only added at the end, an item takes one letter.
    pub fn shift<T: PartialEq + Serialize>(
        &mut self,
        path: impl Display,
        old: &mut Vec<T>,
        new: Vec<T>,
        numbers: impl Fn(&T) -> [i32; 3],
    ) {
        let pairs = old.iter().zip(&new);
        let letters = pairs.map(|(from, to)| shift_letter(numbers(from), numbers(to)));
        match (letters.collect::<Option<String>>(), new.get(old.len()..)) {
            (Some(letters), Some(added)) => {
                self.note(("shift", format_args!("{path}"), letters));
                if !added.is_empty() {
                    self.note_splice(&path, old.len(), 0, added);
                }
                *old = new;
            }
            _ => {
                self.set(path, old, new);
            }
        }
    }

    fn note_splice<T: Serialize>(
        &mut self,
        path: &dyn Display,
        index: usize,
        removed: usize,
        added: &[T],
    ) {
        self.note(("splice", format_args!("{path}"), index, removed, added));
    }

    fn note(&mut self, edit: impl Serialize) {
        self.0.push(to_raw_value(&edit).expect("a scene has a JSON form"));
    }
}

/// The three differences, each plus one, as the digits of a number in base 3.
fn shift_letter(from: [i32; 3], to: [i32; 3]) -> Option<char> {
    let mut code = 0;
    for (from, to) in from.into_iter().zip(to) {
        if from.abs_diff(to) > 1 {
            return None;
        }
        code = 3 * code + (to - from + 1) as u8;
    }
    Some(char::from(FIRST_SHIFT_LETTER + code))
}

#[cfg(test)]
mod tests {
    use serde_json::{json, to_value};

    use super::*;

    #[test]
    fn a_sorted_list_gives_only_the_items_that_went_changed_or_came() {
        let mut list = vec![(1, 'a'), (2, 'b'), (3, 'c'), (5, 'e'), (6, 'f')];
        let new = vec![(2, 'b'), (3, 'C'), (4, 'd'), (5, 'e')];
        let mut changes = SceneChanges::default();
        changes.set_sorted("list", &mut list, new.clone(), |item| item.0);
        let expected = json!([
            ["splice", "list", 0, 1, []],
            ["splice", "list", 1, 1, [[3, "C"]]],
            ["splice", "list", 2, 0, [[4, "d"]]],
            ["splice", "list", 4, 1, []],
        ]);
        assert_eq!(to_value(changes).unwrap(), expected);
        assert_eq!(list, new);
    }

    #[test]
    fn small_steps_take_a_letter_each_and_a_jump_takes_the_whole_list() {
        let mut list = vec![[5, 5, 1], [0, 0, 0]];
        let mut changes = SceneChanges::default();
        changes.shift("list", &mut list, vec![[4, 4, 0], [1, 1, 1], [9, 9, 0]], |item| *item);
        changes.shift("list", &mut list, vec![[6, 4, 0], [1, 1, 1], [9, 9, 0]], |item| *item);
        let expected = json!([
            ["shift", "list", "@Z"],
            ["splice", "list", 2, 0, [[9, 9, 0]]],
            ["set", "list", [[6, 4, 0], [1, 1, 1], [9, 9, 0]]],
        ]);
        assert_eq!(to_value(changes).unwrap(), expected);
    }
}
