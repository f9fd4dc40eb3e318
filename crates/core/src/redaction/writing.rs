//! Making a redacted replay, as a stream, and its public result.

use std::io::{self, Read, Write};

use serde::Serialize;

use super::reading::redact_result;
use super::{Audience, InputWriter, NamedBot, RedactError, public_names};
use crate::replay::compress;
use crate::{AnyRules, MatchResult, Replay};

/// Copies a replay's file without what is private to others. It reads and writes a stream, so its
/// memory does not grow with the replay. `input_room` is [`InputWriter::room`] for every input.
pub fn write_redacted(
    rules: &dyn AnyRules,
    source: &mut dyn Read,
    audience: &Audience,
    input_room: usize,
    destination: impl Write,
) -> Result<(), RedactError> {
    compress(destination, |json| {
        // The inputs go first, as the result's digest is known only after them.
        json.write_all(br#"{"inputs":"#)?;
        let replay = write_inputs(rules, source, audience, input_room, json)?;
        let Replay {
            format,
            result,
            settings,
            map,
            inputs: _,
            checks,
            checksum,
            original_digest,
            seats,
        } = replay;
        write_field(json, "format", format)?;
        write_field(json, "result", result)?;
        write_field(json, "settings", settings)?;
        write_field(json, "map", map)?;
        write_field(json, "checks", checks)?;
        write_field(json, "checksum", checksum)?;
        if original_digest.is_some() {
            write_field(json, "original_digest", original_digest)?;
        }
        write_field(json, "seats", seats)?;
        Ok(json.write_all(b"}")?)
    })
}

impl Replay {
    /// The result without the details of the seats that the audience does not own.
    pub fn result_for(&self, audience: &Audience) -> MatchResult {
        redact_result(self.result.clone(), audience)
    }

    /// The result as anyone may see it, with [public names](public_names).
    pub fn public_result(&self) -> MatchResult {
        let bots = Vec::from_iter(self.result.players.iter().map(|player| {
            let notes = self.seats.iter().find(|notes| notes.seat == player.seat);
            NamedBot { name: &player.name, spec: notes.map(|notes| notes.bot.as_str()) }
        }));
        let mut result = self.result_for(&Audience::PUBLIC);
        for (player, name) in result.players.iter_mut().zip(public_names(&bots)) {
            player.name = name;
        }
        result
    }
}

/// Writes the redacted inputs as a JSON list, and gives the rest of the redacted replay.
fn write_inputs(
    rules: &dyn AnyRules,
    source: &mut dyn Read,
    audience: &Audience,
    room: usize,
    json: &mut dyn Write,
) -> Result<Replay, RedactError> {
    json.write_all(b"[")?;
    let replay = rules.redact(source, audience, &mut ListWriter { json, room, is_empty: true })?;
    json.write_all(b"]")?;
    Ok(replay)
}

fn write_field(json: &mut dyn Write, key: &str, value: impl Serialize) -> io::Result<()> {
    write!(json, r#","{key}":"#)?;
    Ok(serde_json::to_writer(json, &value)?)
}

/// Writes inputs with commas between them.
struct ListWriter<'a> {
    json: &'a mut dyn Write,
    room: usize,
    is_empty: bool,
}

impl InputWriter for ListWriter<'_> {
    fn room(&self) -> usize {
        self.room
    }

    fn write_input(&mut self, json: &str) -> io::Result<()> {
        if !self.is_empty {
            self.json.write_all(b",")?;
        }
        self.is_empty = false;
        self.json.write_all(json.as_bytes())
    }
}
