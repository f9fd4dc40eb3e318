//! A game's settings: a typed struct, changed by `--set` flags and TOML files.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::InputError;
use crate::text::{excerpt, line_at};

/// A flat struct whose fields are the keys, and whose fields' doc comments are their help.
pub trait Settings: Default + Clone + Serialize + DeserializeOwned + JsonSchema {
    /// Refuses values that are each valid but do not go together.
    fn check(&self) -> Result<(), Conflict> {
        Ok(())
    }
}

/// Settings that do not go together.
#[derive(Debug)]
pub struct Conflict {
    pub keys: &'static [&'static str],
    pub cause: String,
}

/// One setting as a user gave it.
#[derive(Debug, Clone)]
pub struct Override {
    key: String,
    value: Value,
    origin: String,
    line: Option<usize>,
}

impl Override {
    /// Reads `KEY=VALUE`. The value is TOML, but text needs no quotes.
    pub fn from_flag(flag: &str) -> Result<Self, InputError> {
        let origin = format!("--set {}", excerpt(flag.as_bytes()));
        let Some((key, value)) = flag.split_once('=') else {
            return Err(InputError::new("expected KEY=VALUE").within(origin));
        };
        let value = value.trim();
        let value = value.parse().map_or_else(|_| value.into(), |value| toml_to_json(&value));
        Ok(Self { key: key.trim().to_owned(), value, origin, line: None })
    }

    /// Makes an override. `origin` is the flag that gave it.
    pub fn new(key: &str, value: Value, origin: String) -> Self {
        Self { key: key.to_owned(), value, origin, line: None }
    }

    pub fn from_toml(file: &str, text: &str) -> Result<Vec<Self>, InputError> {
        let table: BTreeMap<toml::Spanned<String>, toml::Value> = toml::from_str(text)
            .map_err(|error| InputError::from_toml(text, &error).within(file))?;
        let mut entries = Vec::from_iter(table);
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut overrides = Vec::new();
        let mut line = 1;
        let mut counted_to = 0;
        for (key, value) in entries {
            let start = key.span().start;
            line += line_at(&text[counted_to..], start - counted_to) - 1;
            counted_to = start;
            overrides.push(Self {
                key: key.into_inner(),
                value: toml_to_json(&value),
                origin: file.to_owned(),
                line: Some(line),
            });
        }
        Ok(overrides)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// An error that names the flag, or the file and the line, of this override.
    pub fn error_at(&self, cause: impl fmt::Display) -> InputError {
        InputError { line: self.line, ..InputError::new(cause).within(&self.origin) }
    }
}

fn toml_to_json(value: &toml::Value) -> Value {
    serde_json::to_value(value).expect("every TOML value has a JSON form")
}

/// The defaults with the overrides applied in order. An error names the override at fault.
pub fn resolve<S: Settings>(overrides: &[Override]) -> Result<S, InputError> {
    let mut fields = defaults::<S>();
    let mut settings = S::default();
    for given in overrides {
        let Some(field) = fields.get_mut(&given.key) else {
            return Err(given.error_at(InputError::unknown("setting", &given.key, fields.keys())));
        };
        *field = given.value.clone();
        settings = S::deserialize(&fields)
            .map_err(|error| given.error_at(format!("{}: {error}", given.key)))?;
    }
    settings.check().map_err(|Conflict { keys, cause }| {
        match overrides.iter().rfind(|given| keys.contains(&given.key.as_str())) {
            Some(given) => given.error_at(cause),
            None => InputError::new(cause),
        }
    })?;
    Ok(settings)
}

/// Changes settings that were resolved for this game, in their JSON form.
pub fn changed<S: Settings>(resolved: &Value, change: impl FnOnce(&mut S)) -> Value {
    let mut settings = typed(resolved);
    change(&mut settings);
    serde_json::to_value(settings).expect("settings have a JSON form")
}

/// Reads settings that were resolved for this game from their JSON form.
pub fn typed<S: Settings>(resolved: &Value) -> S {
    S::deserialize(resolved).expect("the settings were resolved for this game")
}

fn defaults<S: Settings>() -> Map<String, Value> {
    match serde_json::to_value(S::default()) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("settings are a struct"),
    }
}

/// One setting as `botyard games` lists it.
#[derive(Debug, Clone, Serialize)]
pub struct SettingHelp {
    pub key: String,
    pub default: Value,
    pub help: String,
}

pub fn describe<S: Settings>() -> Vec<SettingHelp> {
    let schema = schemars::schema_for!(S);
    let describe_one = |(key, default)| {
        let help = schema.pointer(&format!("/properties/{key}/description"));
        let help = help.and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
        SettingHelp { key, default, help }
    };
    defaults::<S>().into_iter().map(describe_one).collect()
}

/// Reads a whole number in `MIN..=MAX`, for `#[serde(deserialize_with)]`.
pub fn whole<'de, D: Deserializer<'de>, const MIN: u32, const MAX: u32>(
    deserializer: D,
) -> Result<u32, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let number = value.as_u64().and_then(|number| u32::try_from(number).ok());
    number
        .filter(|number| (MIN..=MAX).contains(number))
        .ok_or_else(|| expected(&format!("a whole number from {MIN} to {MAX}"), &value))
}

/// The error for a value that a setting cannot take.
pub fn expected<E: Error>(wanted: &str, got: &Value) -> E {
    E::custom(format!("expected {wanted}, got {}", excerpt(got.to_string().as_bytes())))
}

/// A span of time as users write it: `250ms`, `3s`, `20min`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "String")]
pub struct DurationSetting(pub Duration);

impl DurationSetting {
    const RANGE: std::ops::RangeInclusive<Duration> =
        Duration::from_millis(1)..=Duration::from_hours(24);

    pub const fn millis(millis: u64) -> Self {
        Self(Duration::from_millis(millis))
    }

    pub const fn seconds(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }
}

/// It always shows as one whole number and one unit, so that a bot can read it with little code.
impl fmt::Display for DurationSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_millis() {
            millis if millis % 1000 == 0 => write!(f, "{}s", millis / 1000),
            millis => write!(f, "{millis}ms"),
        }
    }
}

impl Serialize for DurationSetting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for DurationSetting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let duration = value.as_str().and_then(|text| humantime::parse_duration(text).ok());
        duration
            .filter(|time| Self::RANGE.contains(time) && time.subsec_nanos() % 1_000_000 == 0)
            .map(Self)
            .ok_or_else(|| expected("a duration from 1ms to 24h, such as 250ms or 3s", &value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
    struct Sample {
        /// The least.
        #[serde(deserialize_with = "whole::<_, 1, 9>")]
        low: u32,
        high: u32,
        wait: DurationSetting,
    }

    impl Default for Sample {
        fn default() -> Self {
            Self { low: 1, high: 5, wait: DurationSetting::seconds(1) }
        }
    }

    impl Settings for Sample {
        fn check(&self) -> Result<(), Conflict> {
            let conflict = Conflict { keys: &["low", "high"], cause: "low is above high".into() };
            if self.low > self.high { Err(conflict) } else { Ok(()) }
        }
    }

    fn from_file(text: &str) -> Result<Sample, InputError> {
        resolve(&Override::from_toml("s.toml", text)?)
    }

    #[test]
    fn a_later_override_wins() {
        let mut overrides = Override::from_toml("s.toml", "low = 2\nwait = '1.5s'").unwrap();
        overrides.push(Override::from_flag("low = 3").unwrap());
        let sample: Sample = resolve(&overrides).unwrap();
        assert_eq!((sample.low, sample.wait.to_string()), (3, "1500ms".to_owned()));
    }

    #[test]
    fn an_error_names_the_file_the_line_and_the_cause() {
        let cases = [
            (
                "wait = '2s'\n\nlwo = 2",
                "line 3: unknown setting `lwo`; choose from low, high, wait",
            ),
            ("low = 10", "line 1: low: expected a whole number from 1 to 9, got 10"),
            ("low = -1", "line 1: low: expected a whole number from 1 to 9, got -1"),
            ("\nwait = 5", "line 2: wait: expected a duration from 1ms to 24h"),
            ("low = 7\nwait = '2s'", "line 1: low is above high"),
            ("low = 2\nlow = 3", "line 2: duplicate key"),
            ("low = 2\nhigh 3", "line 2: "),
        ];
        for (text, message) in cases {
            let error = from_file(text).unwrap_err().to_string();
            assert!(error.starts_with(&format!("s.toml, {message}")), "{error}");
        }
    }

    #[test]
    fn doc_comments_are_the_help() {
        let low = &describe::<Sample>()[0];
        assert_eq!((&*low.key, &low.default, &*low.help), ("low", &1.into(), "The least."));
    }
}
