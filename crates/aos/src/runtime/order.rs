//! The order of `pairs` and `next`. Lua's own changes from run to run.

use std::cmp::Ordering;

use mlua::{BorrowedBytes, Lua, Table, Value};

use super::heap;

/// The place of a table's key. Numbers come first, then strings, booleans, and objects in the order
/// in which they were made.
#[derive(PartialEq, PartialOrd)]
enum SortKey {
    Number {
        float: f64,
        /// Tells apart the integers that are too large for a float.
        integer: i64,
    },
    Text(BorrowedBytes),
    Boolean(bool),
    Object {
        serial: u64,
        address: usize,
    },
}

fn sort_key(key: &Value) -> SortKey {
    match key {
        Value::Integer(number) => SortKey::Number { float: *number as f64, integer: *number },
        Value::Number(number) => SortKey::Number { float: *number, integer: *number as i64 },
        Value::String(text) => SortKey::Text(text.as_bytes()),
        Value::Boolean(truth) => SortKey::Boolean(*truth),
        object => {
            SortKey::Object { serial: heap::serial(object), address: object.to_pointer().addr() }
        }
    }
}

fn compare(left: &SortKey, right: &SortKey) -> Ordering {
    left.partial_cmp(right).expect("NaN is no key")
}

/// A table's entries, in order.
pub fn entries(table: &Table) -> mlua::Result<Vec<(Value, Value)>> {
    let mut entries = Vec::new();
    table.for_each(|key: Value, value: Value| {
        entries.push((sort_key(&key), key, value));
        Ok(())
    })?;
    entries.sort_by(|(left, ..), (right, ..)| compare(left, right));
    Ok(entries.into_iter().map(|(_, key, value)| (key, value)).collect())
}

/// The keys that follow `after`, which need not be in the table any more. All keys follow `nil`.
pub fn sorted_keys(lua: &Lua, (table, after): (Table, Value)) -> mlua::Result<Table> {
    let keys = entries(&table)?.into_iter().map(|(key, _)| key);
    if after.is_nil() {
        return lua.create_sequence_from(keys);
    }
    let after = sort_key(&after);
    lua.create_sequence_from(keys.skip_while(|key| sort_key(key) <= after))
}

/// The key that comes first, or `nil` for an empty table.
pub fn first_key(_: &Lua, table: Table) -> mlua::Result<Value> {
    let mut first: Option<(SortKey, Value)> = None;
    table.for_each(|key: Value, _: Value| {
        let place = sort_key(&key);
        if first.as_ref().is_none_or(|(least, _)| place < *least) {
            first = Some((place, key));
        }
        Ok(())
    })?;
    Ok(first.map_or(Value::Nil, |(_, key)| key))
}
