//! How much memory, disk and processor time a sandbox allows.

use std::fmt;
use std::ops::RangeInclusive;

use botyard_core::Settings;
use botyard_core::settings::{Conflict, DurationSetting, expected, whole};
use bytesize::{ByteSize, MIB, TIB};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// What one bot may use in one match, or what one build may use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Limits {
    /// The memory of all its processes together.
    pub max_memory: Size,
    /// How many processes and threads it may have at once.
    #[serde(deserialize_with = "whole::<_, 1, 100_000>")]
    pub max_processes: u32,
    /// How much it may write to `/tmp`, and again to its own folder.
    pub max_disk: Size,
    /// The processor time of all its processes together.
    pub max_cpu_time: DurationSetting,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_memory: Size(1024 * MIB),
            max_processes: 256,
            max_disk: Size(256 * MIB),
            max_cpu_time: DurationSetting::seconds(20 * 60),
        }
    }
}

impl Settings for Limits {
    fn check(&self) -> Result<(), Conflict> {
        Ok(())
    }
}

/// A number of bytes, which users write as `512MB` or `2GiB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Size(pub u64);

impl Size {
    const RANGE: RangeInclusive<u64> = 1_000_000..=TIB;
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = ByteSize(self.0).display();
        let size = if self.0.is_multiple_of(MIB) { size.iec() } else { size.si() };
        size.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let bytes = match &value {
            Value::String(text) => text.parse::<ByteSize>().ok().map(|size| size.0),
            other => other.as_u64(),
        };
        match bytes {
            Some(bytes) if Self::RANGE.contains(&bytes) => Ok(Self(bytes)),
            _ => Err(expected("a size from 1MB to 1TiB, such as 512MB or 2GiB", &value)),
        }
    }
}
