//! The order of `pairs` and `next`. Lua's own changes from run to run.

use std::cmp::Ordering;

use mlua::{BorrowedBytes, Lua, Table, Value};

use super::heap;

/// Numbers come first, then strings, booleans, and objects in the order in which they were made.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    /// The integer tells apart those that are too large for a float.
    Number(f64, i64),
    Text(BorrowedBytes),
    Boolean(bool),
    Object(u64, usize),
}

fn rank(key: &Value) -> Rank {
    match key {
        Value::Integer(number) => Rank::Number(*number as f64, *number),
        Value::Number(number) => Rank::Number(*number, *number as i64),
        Value::String(text) => Rank::Text(text.as_bytes()),
        Value::Boolean(truth) => Rank::Boolean(*truth),
        object => Rank::Object(heap::serial(object), object.to_pointer().addr()),
    }
}

fn compare(a: &Rank, b: &Rank) -> Ordering {
    a.partial_cmp(b).expect("NaN is no key")
}

/// A table's entries, in order.
pub fn entries(table: &Table) -> mlua::Result<Vec<(Value, Value)>> {
    let mut entries = Vec::new();
    table.for_each(|key: Value, value: Value| {
        entries.push((rank(&key), key, value));
        Ok(())
    })?;
    entries.sort_by(|a, b| compare(&a.0, &b.0));
    Ok(entries.into_iter().map(|(_, key, value)| (key, value)).collect())
}

/// Those after a key, which need not be in the table any more; all of them after `nil`.
pub fn sorted_keys(lua: &Lua, (table, after): (Table, Value)) -> mlua::Result<Table> {
    let after = (!after.is_nil()).then(|| rank(&after));
    let keys = entries(&table)?.into_iter().map(|(key, _)| key);
    lua.create_sequence_from(
        keys.skip_while(|key| after.as_ref().is_some_and(|it| rank(key) <= *it)),
    )
}

pub fn first_key(_: &Lua, table: Table) -> mlua::Result<Value> {
    let mut first: Option<(Rank, Value)> = None;
    table.for_each(|key: Value, _: Value| {
        let own = rank(&key);
        if first.as_ref().is_none_or(|(least, _)| own < *least) {
            first = Some((own, key));
        }
        Ok(())
    })?;
    Ok(first.map_or(Value::Nil, |(_, key)| key))
}
