//! JSON that fails the test when a field is missing, where `serde_json::Value` would give null.

use std::fmt;
use std::ops::Index;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// A JSON value whose indexing and accessors panic unless they find what is asked for.
///
/// It can be compared with anything that serialises, as in `assert_eq!(result["ranks"], [1, 2])`.
#[derive(Clone)]
pub enum Json {
    Scalar(Value),
    List(Vec<Json>),
    /// The fields, in the order in which they came.
    Object(Vec<(String, Json)>),
}

impl Json {
    #[track_caller]
    pub fn parse(text: &str) -> Self {
        match serde_json::from_str::<Value>(text) {
            Ok(value) => value.into(),
            Err(error) => panic!("this is not JSON ({error}):\n{text}"),
        }
    }

    /// The field of an object, for one that may be left out.
    #[track_caller]
    pub fn optional(&self, name: &str) -> Option<&Json> {
        let field = self.fields().iter().find(|(key, _)| key == name);
        field.map(|(_, value)| value)
    }

    #[track_caller]
    pub fn fields(&self) -> &[(String, Json)] {
        let Self::Object(fields) = self else { panic!("expected an object, got {self}") };
        fields
    }

    /// The items of a list, which must have some. Compare with `json!([])` to expect none.
    #[track_caller]
    pub fn items(&self) -> &[Json] {
        match self {
            Self::List(items) if !items.is_empty() => items,
            _ => panic!("expected a list with items, got {self}"),
        }
    }

    /// The same field of every item of a list.
    #[track_caller]
    pub fn column(&self, name: &str) -> Json {
        Self::List(self.items().iter().map(|item| item[name].clone()).collect())
    }

    #[track_caller]
    pub fn text(&self) -> &str {
        let Self::Scalar(Value::String(text)) = self else { panic!("expected text, got {self}") };
        text
    }

    #[track_caller]
    pub fn count(&self) -> u64 {
        let Some(count) = json!(self).as_u64() else { panic!("expected a count, got {self}") };
        count
    }

    #[track_caller]
    pub fn number(&self) -> f64 {
        let Some(number) = json!(self).as_f64() else { panic!("expected a number, got {self}") };
        number
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Scalar(Value::String(_)))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Scalar(Value::Null))
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(fields) => {
                Self::Object(fields.into_iter().map(|(key, value)| (key, value.into())).collect())
            }
            scalar => Self::Scalar(scalar),
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    #[track_caller]
    fn index(&self, name: &str) -> &Json {
        let Some(field) = self.optional(name) else { panic!("no field `{name}` in {self}") };
        field
    }
}

impl Index<usize> for Json {
    type Output = Json;

    #[track_caller]
    fn index(&self, position: usize) -> &Json {
        let Some(item) = self.items().get(position) else { panic!("no item {position} in {self}") };
        item
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalar(value) => value.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Object(fields) => {
                serializer.collect_map(fields.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}

impl<T: Serialize + ?Sized> PartialEq<T> for Json {
    fn eq(&self, other: &T) -> bool {
        json!(self) == json!(other)
    }
}

impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&json!(self), formatter)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[test]
#[should_panic(expected = "no field `digest`")]
fn two_missing_fields_are_not_equal() {
    let result = Json::parse("{}");
    assert_eq!(result["digest"], result["digest"]);
}

#[test]
#[should_panic(expected = "expected a list with items")]
fn an_empty_list_cannot_be_looped_over() {
    Json::parse("[]").items();
}
