//! The replay format: one JSON document, compressed with zstd. `docs/replays.md` describes it.

use std::io::{self, BufWriter, Read, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::digest::to_json;
use crate::{Digester, Evidence, InputError, MatchResult, Symptom};

/// The latest format. A replay is marked with the earliest format that can hold it.
pub const FORMAT: u32 = 2;
/// The most that a replay may hold once unpacked. The recorder makes none that is larger.
pub const MAX_BYTES: usize = 512 << 20;
/// The most for the inputs and their checks. Each game's limits keep its matches below it.
pub(crate) const MAX_INPUT_BYTES: usize = 448 << 20;
/// The most for the settings and for the map, which take more memory typed than as text.
const MAX_PART_BYTES: usize = 4 << 20;
const LOG_END: &str = "\n[the log ends here: ";
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// A whole match: what it started from, its inputs, its result and the notes on its bots.
#[derive(Debug, Serialize, Deserialize)]
pub struct Replay {
    pub format: u32,
    pub result: MatchResult,
    pub settings: Box<RawValue>,
    pub map: Box<RawValue>,
    /// A list of the game's inputs.
    pub inputs: Box<RawValue>,
    /// The start of the digest after each input, which shows where a replay goes astray.
    pub checks: Vec<u32>,
    /// Guards what the digest leaves out: the seed, the deadlines, and the names and statuses.
    pub checksum: String,
    /// The digest that the match had before private parts of its inputs were removed. Without
    /// those parts, nothing can check it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original_digest: Option<String>,
    /// The notes on each seat. Neither the digest nor the checksum covers them, so they
    /// can be removed.
    #[serde(default)]
    pub seats: Vec<SeatNotes>,
}

/// What a bot's author needs for debugging. Inputs are numbered from 1; 0 is before the first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatNotes {
    pub seat: usize,
    /// The bot as it was named, or the address that it joined from.
    pub bot: String,
    /// The hash of the bot's sources.
    pub content_hash: Option<String>,
    /// How messages reached the bot, which decides the bytes around each body; `None` if none did.
    pub transport: Option<String>,
    /// The version of those bytes.
    #[serde(default)]
    pub framing_version: u32,
    /// The body of the last message, which told the bot that its match was over.
    #[serde(rename = "farewell")]
    pub final_message: Option<String>,
    /// The time that each request took, answered or not.
    pub reply_micros: Vec<u32>,
    #[serde(rename = "incidents")]
    pub reply_errors: Vec<ReplyError>,
    pub log: Vec<LogEntry>,
    /// What its program has replied, in order. Replies past a limit are left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<ExactReply>,
    /// How often a program that Botyard started registered.
    #[serde(default)]
    pub registrations: u32,
    /// Whether it was still running when its time to exit was up.
    #[serde(default, rename = "lingered")]
    pub was_killed: bool,
    /// The start of what it wrote to stdout after its last message.
    #[serde(default)]
    pub left_over: Option<String>,
    /// What its result says about how it played.
    #[serde(default)]
    pub remark: Option<String>,
    #[serde(skip)]
    pub evidence: Box<Evidence>,
}

impl SeatNotes {
    /// What the bot replied while this input was gathered, with a line for each reply.
    pub fn exact_reply(&self, input: u32) -> Option<String> {
        let later = &self.replies[self.replies.partition_point(|reply| reply.0 < input)..];
        let own = later.iter().take_while(|reply| reply.0 == input);
        let lines = Vec::from_iter(own.map(|reply| reply.1.as_str()));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The input at which a limit has ended the log, and that limit in words.
    pub fn log_end(&self) -> Option<(u32, &str)> {
        let last = self.log.last()?;
        let (_, limit) = last.text.strip_suffix("]\n")?.rsplit_once(LOG_END)?;
        Some((last.input, limit))
    }
}

/// The line with which a limit ends a log.
pub fn log_end_line(limit: &str) -> String {
    format!("{LOG_END}{limit}]\n")
}

/// An input's number, and a reply's body as it came. A match has thousands, so they are arrays.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExactReply(pub u32, pub String);

/// A reply that was missed or refused.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplyError {
    pub input: u32,
    pub problem: String,
    /// The start of what came, if anything did.
    pub reply: Option<String>,
    #[serde(default, rename = "mishap")]
    pub kind: ReplyErrorKind,
    /// What exactly went wrong, for a check. No replay file keeps it.
    #[serde(skip)]
    pub symptom: Option<Symptom>,
    /// The problem without its time, by which repeats are told. No replay file keeps it.
    #[serde(skip)]
    pub cause: String,
}

/// The way in which a reply was missed or refused.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReplyErrorKind {
    Late,
    Unreachable,
    /// No whole reply came, for another reason.
    Dropped,
    /// A reply came, and was wrong.
    #[default]
    Refused,
}

/// What a bot printed while one input was being gathered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogEntry {
    pub input: u32,
    pub text: String,
}

impl Replay {
    pub fn write(&self, destination: impl Write) -> io::Result<()> {
        compress(destination, |json| Ok(serde_json::to_writer(json, self)?))
    }

    pub fn read(source: impl Read) -> Result<Self, InputError> {
        let json = unpack(source)?;
        let malformed = |error| InputError::new(format!("not a replay: {error}"));

        #[derive(Deserialize)]
        struct FormatField {
            format: u32,
        }
        let FormatField { format } = serde_json::from_slice(&json).map_err(malformed)?;
        check_format(format)?;
        let replay: Self = serde_json::from_slice(&json).map_err(malformed)?;
        check_setup_size(&replay.settings, &replay.map)?;
        Ok(replay)
    }

    /// Whether these bytes start as a replay's do, which is with a compressed JSON object.
    pub fn starts(source: impl Read) -> bool {
        const ENOUGH_BYTES: u64 = 256;
        let mut json = Vec::new();
        let read = |decoder: zstd::Decoder<_>| decoder.take(ENOUGH_BYTES).read_to_end(&mut json);
        zstd::Decoder::new(source).and_then(read).is_ok() && json.trim_ascii().starts_with(b"{")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("memory can be written to");
        bytes
    }

    /// The checksum does not depend on spacing or the order of keys, so other tools may write a
    /// replay again.
    pub(crate) fn expected_checksum(&self) -> serde_json::Result<String> {
        let mut settings: Value = serde_json::from_str(self.settings.get())?;
        settings.sort_all_objects();
        let result = &self.result;
        let players = Vec::from_iter(result.players.iter().map(|player| {
            (player.seat, &player.name, player.status, &player.detail, player.errors)
        }));
        let mut digester = Digester::default();
        digester.bytes(to_json(&(&result.game, result.seed, settings, players)).as_bytes());
        if format_for_rules(result.rules_version) > 1 {
            digester.number(result.rules_version);
        }
        Ok(digester.close_link().to_hex().to_string())
    }
}

/// Compresses the JSON that `write_json` writes.
pub(crate) fn compress<Destination: Write, Error: From<io::Error>>(
    destination: Destination,
    write_json: impl FnOnce(&mut BufWriter<zstd::Encoder<Destination>>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut encoder = zstd::Encoder::new(destination, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    let mut buffered = BufWriter::new(encoder);
    write_json(&mut buffered)?;
    let encoder = buffered.into_inner().map_err(io::Error::from)?;
    Ok(encoder.finish()?.flush()?)
}

pub(crate) fn check_format(format: u32) -> Result<(), InputError> {
    if (1..=FORMAT).contains(&format) {
        return Ok(());
    }
    Err(InputError::new(format!(
        "the replay has format {format} and this Botyard reads formats 1 to {FORMAT}; \
         open it with a newer Botyard"
    )))
}

fn unpack(mut source: impl Read) -> Result<Vec<u8>, InputError> {
    let broken = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => InputError::new("the replay is cut off"),
        _ if error.raw_os_error().is_some() => InputError::new(error),
        _ => InputError::new(format!("the replay is damaged or was altered: {error}")),
    };
    let mut magic = [0; 4];
    source.read_exact(&mut magic).map_err(broken)?;
    if magic != ZSTD_MAGIC {
        return Err(InputError::new("not a replay: a replay is JSON compressed with zstd"));
    }
    let mut json = Vec::new();
    let decoder = zstd::Decoder::new(magic.chain(source)).map_err(broken)?;
    decoder.take(MAX_BYTES as u64 + 1).read_to_end(&mut json).map_err(broken)?;
    if json.len() > MAX_BYTES {
        return Err(too_large());
    }
    Ok(json)
}

pub(crate) fn check_setup_size(settings: &RawValue, map: &RawValue) -> Result<(), InputError> {
    if settings.get().len().max(map.get().len()) <= MAX_PART_BYTES {
        return Ok(());
    }
    Err(InputError::new(format!(
        "the settings or the map are too large for a replay: the limit is {} MiB each",
        MAX_PART_BYTES >> 20
    )))
}

/// Format 1 has no place for the version of the rules.
pub(crate) fn format_for_rules(version: u32) -> u32 {
    if version == 1 { 1 } else { 2 }
}

pub fn too_large() -> InputError {
    InputError::new(format!("the replay is too large: the limit is {} MiB", MAX_BYTES >> 20))
}
