//! Lua's `json`. Each function gives its result, or `nil` and why not, for Lua to raise as text.

use std::fmt;

use mlua::{Lua, LuaString, Table, Value};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::{budget, order};

/// As deep as `serde_json` reads.
const MAX_DEPTH: usize = 127;

pub fn encode(_: &Lua, value: Value) -> mlua::Result<(Option<String>, Option<String>)> {
    Ok(match to_text(&value) {
        Ok(json) => (Some(json), None),
        Err(cause) => (None, Some(cause)),
    })
}

pub fn to_text(value: &Value) -> Result<String, String> {
    let mut encoder = Encoder { json: String::new(), open: Vec::new() };
    encoder.value(value).map(|()| encoder.json)
}

struct Encoder {
    json: String,
    /// The tables that are being written.
    open: Vec<Table>,
}

impl Encoder {
    fn value(&mut self, value: &Value) -> Result<(), String> {
        // A table that holds another twice, and so on down, takes little memory until now.
        if self.json.len() > budget::MEMORY / 4 {
            return Err("the JSON is too large".to_owned());
        }
        let json = match *value {
            Value::Nil => Json::Null,
            Value::Boolean(truth) => truth.into(),
            Value::Integer(number) => number.into(),
            Value::Number(number) if !number.is_finite() => {
                return Err(format!("unexpected number value '{number}'"));
            }
            Value::Number(number) if number as i64 as f64 == number => (number as i64).into(),
            // aos keeps 14 digits.
            Value::Number(number) => format!("{number:.13e}").parse().unwrap_or(number).into(),
            Value::String(ref text) => text.to_string_lossy().into(),
            Value::Table(ref table) => return self.table(table),
            _ => return Err(format!("unexpected type '{}'", value.type_name())),
        };
        self.json += &json.to_string();
        Ok(())
    }

    fn table(&mut self, table: &Table) -> Result<(), String> {
        if self.open.contains(table) {
            return Err("circular reference".to_owned());
        }
        if self.open.len() == MAX_DEPTH {
            return Err(format!("tables are nested more than {MAX_DEPTH} deep"));
        }
        let mut entries = order::entries(table).map_err(|error| error.to_string())?;
        let is_list = entries.iter().all(|(key, _)| key.is_integer());
        if is_list && !(1..).zip(&entries).all(|(index, (key, _))| key.as_integer() == Some(index))
        {
            return Err("invalid table: sparse array".to_owned());
        }
        if !is_list && !entries.iter().all(|(key, _)| key.is_string()) {
            return Err("invalid table: mixed or invalid key types".to_owned());
        }
        // aos leaves methods out, so that a received message can be encoded.
        entries.retain(|(_, value)| is_list || !value.is_function());
        self.open.push(table.clone());
        self.json.push(if is_list { '[' } else { '{' });
        for (index, (key, value)) in entries.iter().enumerate() {
            self.json.extend((index > 0).then_some(','));
            if !is_list {
                self.value(key)?;
                self.json.push(':');
            }
            self.value(value)?;
        }
        self.json.push(if is_list { ']' } else { '}' });
        self.open.pop();
        Ok(())
    }
}

pub fn decode(lua: &Lua, text: LuaString) -> mlua::Result<(Value, Option<String>)> {
    let bytes = text.as_bytes();
    let mut reader = serde_json::Deserializer::from_slice(&bytes);
    Ok(match Decoder(lua).deserialize(&mut reader).and_then(|value| reader.end().map(|()| value)) {
        Ok(value) => (value, None),
        Err(error) => (Value::Nil, Some(format!("cannot decode the JSON: {error}"))),
    })
}

/// Builds Lua's values as it reads. Bots decode a state for nearly everything that they do.
#[derive(Clone, Copy)]
struct Decoder<'a>(&'a Lua);

impl<'de> DeserializeSeed<'de> for Decoder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Decoder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Boolean(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Integer(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.try_into().map_or(Value::Number(number as f64), Value::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.0.create_string(text).map(Value::String).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let table = self.0.create_table().map_err(Error::custom)?;
        for index in 1.. {
            let Some(item) = items.next_element_seed(self)? else { break };
            table.raw_seti(index, item).map_err(Error::custom)?;
        }
        Ok(Value::Table(table))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let table = self.0.create_table_with_capacity(0, 4).map_err(Error::custom)?;
        while let Some((key, value)) = fields.next_entry_seed(self, self)? {
            table.raw_set(key, value).map_err(Error::custom)?;
        }
        Ok(Value::Table(table))
    }
}
