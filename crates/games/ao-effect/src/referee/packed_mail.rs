//! A seat's messages in the short form that goes to the viewer. `painter/wire.js` unpacks it.

use botyard_aos::Message;
use botyard_referee::TextTable;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

/// A message's number, its time, its sender, its tags' names and values by turns, and the pieces
/// of its data. Each text is given by its number in the table.
#[derive(Serialize)]
struct PackedMessage(u64, u64, usize, Vec<usize>, Option<Vec<usize>>);

pub(super) fn pack_mail(mail: &[&Message], texts: &mut TextTable) -> Box<RawValue> {
    let packed = Vec::from_iter(mail.iter().map(|message| pack_message(message, texts)));
    to_raw_value(&packed).expect("numbers are JSON")
}

fn pack_message(message: &Message, texts: &mut TextTable) -> PackedMessage {
    // The recipient is the seat's fighter, whose id the scene has.
    let Message { number, at, from, to: _, content } = message;
    let sender = texts.number_of(from.as_str());
    let tags = content.tags.iter().flat_map(|(name, value)| [name, value]);
    let tags = tags.map(|text| texts.number_of(text)).collect();
    // A `GameState` then has a piece for each player, and few of those differ from the last one's.
    let pieces = content.data.as_ref().map(|data| data.split_inclusive('}'));
    let data = pieces.map(|pieces| pieces.map(|piece| texts.number_of(piece)).collect());
    PackedMessage(*number, *at, sender, tags, data)
}
