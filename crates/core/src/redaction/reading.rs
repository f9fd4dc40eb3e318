//! Reading a replay as a stream, and dropping its private parts on the way. Only one input, or one
//! seat's notes, is in memory at a time.

use std::fmt;
use std::io::{self, BufReader, Read, Write};
use std::marker::PhantomData;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::value::RawValue;

use super::{Audience, InputWriter, RedactError};
use crate::chain::Chain;
use crate::digest::to_json;
use crate::replay::{MAX_BYTES, SeatNotes, check_format};
use crate::verify::check_result;
use crate::{InputError, MatchResult, PlayerResult, Replay, Rules, read_setup};

/// See [`crate::AnyRules::redact`].
pub(crate) fn redact<R: Rules>(
    source: &mut dyn Read,
    audience: &Audience,
    writer: &mut dyn InputWriter,
) -> Result<Replay, RedactError> {
    let json = zstd::Decoder::new(source)?.take(MAX_BYTES as u64);
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(json));
    let mut write_error = None;
    let visitor =
        ReplayVisitor::<R> { audience, writer, write_error: &mut write_error, rules: PhantomData };
    let outcome = parser.deserialize_map(visitor).and_then(|replay| parser.end().map(|()| replay));
    outcome.map_err(|error| match write_error {
        Some(write_error) => RedactError::Io(write_error),
        None if error.is_io() => RedactError::Io(error.into()),
        None => InputError::new(format!("cannot redact the replay: {error}")).into(),
    })
}

/// Reads the fields of a replay, in the order in which Botyard writes them.
struct ReplayVisitor<'a, R> {
    audience: &'a Audience,
    writer: &'a mut dyn InputWriter,
    /// The parser would keep only the text of this error.
    write_error: &'a mut Option<io::Error>,
    rules: PhantomData<R>,
}

impl<'de, R: Rules> Visitor<'de> for ReplayVisitor<'_, R> {
    type Value = Replay;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a replay")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Replay, A::Error> {
        let mut replay = read_start(&mut fields, self.audience)?;
        let setup = read_setup::<R>(&replay).map_err(A::Error::custom)?;
        let mut state =
            setup.start_version(replay.result.rules_version).map_err(A::Error::custom)?;
        let mut chain = Chain::start(&setup, &state);

        expect_key(&mut fields, "inputs")?;
        fields.next_value_seed(EachItem::new(|input| {
            let (input, json) = redact_input(&state, input, self.audience, self.writer.room());
            let number = replay.checks.len() + 1;
            state.apply(&input).map_err(|cause| format!("input {number} is illegal: {cause}"))?;
            replay.checks.push(chain.extend(&json, &state));
            let written = self.writer.write_input(&json);
            written.map_err(|error| self.write_error.insert(error).to_string())
        }))?;
        read_end(&mut fields, self.audience, &mut replay)?;

        let digest = std::mem::replace(&mut replay.result.digest, chain.digest());
        if digest != replay.result.digest {
            replay.original_digest.get_or_insert(digest);
        }
        replay.checksum = replay.expected_checksum().map_err(A::Error::custom)?;
        check_result(&replay, &state, &chain).map_err(A::Error::custom)?;
        Ok(replay)
    }
}

/// Reads the fields that come before the inputs.
fn read_start<'de, A: MapAccess<'de>>(
    fields: &mut A,
    audience: &Audience,
) -> Result<Replay, A::Error> {
    let format = read_field(fields, "format")?;
    check_format(format).map_err(A::Error::custom)?;
    Ok(Replay {
        format,
        result: redact_result(read_field(fields, "result")?, audience),
        settings: read_field(fields, "settings")?,
        map: read_field(fields, "map")?,
        inputs: RawValue::from_string("[]".to_owned()).expect("it is JSON"),
        checks: Vec::new(),
        checksum: String::new(),
        original_digest: None,
        seats: Vec::new(),
    })
}

/// Reads the fields that come after the inputs. The stored checks are dropped, as they would let
/// anyone test a guess at a private input.
fn read_end<'de, A: MapAccess<'de>>(
    fields: &mut A,
    audience: &Audience,
    replay: &mut Replay,
) -> Result<(), A::Error> {
    while let Some(key) = fields.next_key::<String>()? {
        match key.as_str() {
            "original_digest" => replay.original_digest = fields.next_value()?,
            "seats" => fields.next_value_seed(EachItem::new(|notes: SeatNotes| {
                if audience.owns(notes.seat) {
                    replay.seats.push(notes);
                }
                Ok(())
            }))?,
            _ => {
                fields.next_value::<IgnoredAny>()?;
            }
        }
    }
    Ok(())
}

fn read_field<'de, T: Deserialize<'de>, A: MapAccess<'de>>(
    fields: &mut A,
    key: &'static str,
) -> Result<T, A::Error> {
    expect_key(fields, key)?;
    fields.next_value()
}

fn expect_key<'de, A: MapAccess<'de>>(fields: &mut A, key: &'static str) -> Result<(), A::Error> {
    match fields.next_key::<String>()? {
        Some(found) if found == key => Ok(()),
        _ => Err(A::Error::missing_field(key)),
    }
}

pub(super) fn redact_result(result: MatchResult, audience: &Audience) -> MatchResult {
    let MatchResult { game, rules_version, seed, steps, end, digest, players, ranked_by } = result;
    let players = players.into_iter().map(|player| redact_player(player, audience)).collect();
    MatchResult { game, rules_version, seed, steps, end, digest, players, ranked_by }
}

fn redact_player(player: PlayerResult, audience: &Audience) -> PlayerResult {
    let PlayerResult { seat, name, rank, score, tie_break, status, detail, errors } = player;
    // The detail may quote the bot's log.
    let detail = if audience.owns(seat) { detail } else { None };
    PlayerResult { seat, name, rank, score, tie_break, status, detail, errors }
}

/// The input with its JSON, as the audience may see it, or as the public may if that is too long.
fn redact_input<R: Rules>(
    state: &R,
    mut input: R::Input,
    audience: &Audience,
    room: usize,
) -> (R::Input, String) {
    if *audience != Audience::PUBLIC {
        input = state.redact(input, audience);
        let mut json = LimitedBuffer { bytes: Vec::new(), limit: room };
        if serde_json::to_writer(&mut json, &input).is_ok() {
            return (input, String::from_utf8(json.bytes).expect("JSON is UTF-8"));
        }
    }
    let input = state.redact(input, &Audience::PUBLIC);
    let json = to_json(&input);
    (input, json)
}

/// A buffer that refuses to grow past a limit.
struct LimitedBuffer {
    bytes: Vec<u8>,
    limit: usize,
}

impl Write for LimitedBuffer {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + more.len() > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads a list, and hands each item to a function instead of keeping it.
struct EachItem<Item, Take> {
    take: Take,
    item: PhantomData<Item>,
}

impl<Item, Take: FnMut(Item) -> Result<(), String>> EachItem<Item, Take> {
    fn new(take: Take) -> Self {
        Self { take, item: PhantomData }
    }
}

impl<'de, Item, Take> DeserializeSeed<'de> for EachItem<Item, Take>
where
    Item: Deserialize<'de>,
    Take: FnMut(Item) -> Result<(), String>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, Item, Take> Visitor<'de> for EachItem<Item, Take>
where
    Item: Deserialize<'de>,
    Take: FnMut(Item) -> Result<(), String>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            (self.take)(item).map_err(A::Error::custom)?;
        }
        Ok(())
    }
}
