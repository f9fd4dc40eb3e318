//! Lua's `json`. Each function gives its result, or `nil` and why not, for Lua to raise as text.

use std::fmt;

use mlua::{Lua, LuaString, Table, Value};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::{budget, order};

/// The deepest nesting that `serde_json` reads.
const MAX_DEPTH: usize = 127;

/// Why a Lua value cannot be written as JSON. The words are those of aos, where it has the error.
#[derive(Debug, thiserror::Error)]
pub enum EncodeError {
    #[error("the JSON is too large")]
    TooLarge,
    #[error("unexpected number value '{0}'")]
    NotFinite(f64),
    #[error("unexpected type '{0}'")]
    WrongType(&'static str),
    #[error("circular reference")]
    Circular,
    #[error("tables are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("invalid table: sparse array")]
    Sparse,
    #[error("invalid table: mixed or invalid key types")]
    MixedKeys,
    #[error(transparent)]
    Lua(#[from] mlua::Error),
}

pub fn encode(_: &Lua, value: Value) -> mlua::Result<(Option<String>, Option<String>)> {
    match to_text(&value) {
        Ok(json) => Ok((Some(json), None)),
        Err(error) => Ok((None, Some(error.to_string()))),
    }
}

pub fn to_text(value: &Value) -> Result<String, EncodeError> {
    let mut encoder = Encoder { json: String::new(), open_tables: Vec::new() };
    encoder.write_value(value)?;
    Ok(encoder.json)
}

/// Writes Lua's values as JSON.
struct Encoder {
    json: String,
    /// The tables that are being written, the outermost first.
    open_tables: Vec<Table>,
}

impl Encoder {
    fn write_value(&mut self, value: &Value) -> Result<(), EncodeError> {
        // A table that holds another twice, and so on down, takes little memory until now.
        if self.json.len() > budget::MAX_MEMORY_BYTES / 4 {
            return Err(EncodeError::TooLarge);
        }
        let json = match *value {
            Value::Nil => Json::Null,
            Value::Boolean(truth) => truth.into(),
            Value::Integer(number) => number.into(),
            Value::Number(number) if !number.is_finite() => {
                return Err(EncodeError::NotFinite(number));
            }
            Value::Number(number) if number as i64 as f64 == number => (number as i64).into(),
            // aos keeps 14 digits.
            Value::Number(number) => format!("{number:.13e}").parse().unwrap_or(number).into(),
            Value::String(ref text) => text.to_string_lossy().into(),
            Value::Table(ref table) => return self.write_table(table),
            _ => return Err(EncodeError::WrongType(value.type_name())),
        };
        self.json += &json.to_string();
        Ok(())
    }

    fn write_table(&mut self, table: &Table) -> Result<(), EncodeError> {
        if self.open_tables.contains(table) {
            return Err(EncodeError::Circular);
        }
        if self.open_tables.len() == MAX_DEPTH {
            return Err(EncodeError::TooDeep);
        }
        let entries = order::entries(table)?;
        self.open_tables.push(table.clone());
        if entries.iter().all(|(key, _)| key.is_integer()) {
            self.write_list(&entries)?;
        } else {
            self.write_object(&entries)?;
        }
        self.open_tables.pop();
        Ok(())
    }

    fn write_list(&mut self, entries: &[(Value, Value)]) -> Result<(), EncodeError> {
        let mut numbered = (1..).zip(entries);
        if !numbered.all(|(index, (key, _))| key.as_integer() == Some(index)) {
            return Err(EncodeError::Sparse);
        }
        self.json.push('[');
        for (index, (_, value)) in entries.iter().enumerate() {
            if index > 0 {
                self.json.push(',');
            }
            self.write_value(value)?;
        }
        self.json.push(']');
        Ok(())
    }

    fn write_object(&mut self, entries: &[(Value, Value)]) -> Result<(), EncodeError> {
        if !entries.iter().all(|(key, _)| key.is_string()) {
            return Err(EncodeError::MixedKeys);
        }
        // aos leaves methods out, so that a received message can be encoded.
        let fields = entries.iter().filter(|(_, value)| !value.is_function());
        self.json.push('{');
        for (index, (key, value)) in fields.enumerate() {
            if index > 0 {
                self.json.push(',');
            }
            self.write_value(key)?;
            self.json.push(':');
            self.write_value(value)?;
        }
        self.json.push('}');
        Ok(())
    }
}

pub fn decode(lua: &Lua, text: LuaString) -> mlua::Result<(Value, Option<String>)> {
    match from_bytes(lua, &text.as_bytes()) {
        Ok(value) => Ok((value, None)),
        Err(error) => Ok((Value::Nil, Some(format!("cannot decode the JSON: {error}")))),
    }
}

fn from_bytes(lua: &Lua, bytes: &[u8]) -> serde_json::Result<Value> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let value = Decoder(lua).deserialize(&mut reader)?;
    reader.end()?;
    Ok(value)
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
