//! Packing the frames and the exchanges of one chunk, so that their size follows what changes.

use botyard_referee::{Replayer, TextTable};

use super::messages::{Frame, FrameChange, PackedExchange, PackedFrame};
use super::notes::FrameNotes;

/// One frame of a match, as it is played.
pub struct PlayedFrame<'a> {
    pub number: usize,
    pub is_last: bool,
    /// Its state, with the input after it.
    pub replayer: &'a mut dyn Replayer,
    /// Each seat's notes.
    pub notes: &'a [FrameNotes],
}

/// Packs the frames of one chunk, which it must be given in order.
#[derive(Default)]
pub struct FramePacker {
    /// The ranks and the scores of the frame before, unless this is the first.
    previous: Option<(Vec<usize>, Vec<i64>)>,
}

impl FramePacker {
    pub fn pack(&mut self, frame: &mut PlayedFrame<'_>) -> PackedFrame {
        if let Some((ranks, scores)) = &mut self.previous
            && let Some(changes) = frame.replayer.scene_changes()
        {
            let mut change = FrameChange { ranks: None, scores: None, changes };
            if let Some(ranking) = frame.replayer.state().ranking_if_changed() {
                change.ranks = update(ranks, ranking.ranks());
                change.scores = update(scores, ranking.scores);
            }
            return PackedFrame::Change(change);
        }
        let ranking = frame.replayer.state().current_ranking();
        let ranks = ranking.ranks();
        self.previous = Some((ranks.clone(), ranking.scores.clone()));
        PackedFrame::Whole(Frame { ranks, scores: ranking.scores, scene: frame.replayer.scene() })
    }
}

/// Replaces a list, and gives the new one if it differs.
fn update<T: Clone + PartialEq>(old: &mut Vec<T>, new: Vec<T>) -> Option<Vec<T>> {
    if *old == new {
        return None;
    }
    old.clone_from(&new);
    Some(new)
}

/// Packs the exchanges of one chunk, of any number of seats.
#[derive(Default)]
pub struct ExchangePacker {
    texts: TextTable,
}

impl ExchangePacker {
    /// What a seat was sent, replied, logged and drew in a frame that an input follows.
    pub fn pack(&mut self, frame: &PlayedFrame<'_>, seat: usize) -> Option<PackedExchange> {
        if frame.is_last {
            return None;
        }
        let (exchange, packed_request) = match frame.replayer.exchange(seat, &mut self.texts) {
            Some(packed) => (Some(packed.exchange), packed.packed_request),
            None => (None, None),
        };
        let mut exchange = frame.notes[seat].describe(frame.number, exchange)?;
        let has_started = !frame.notes[seat].has_failed_to_start;
        let packed_request = if has_started { packed_request } else { None };
        if packed_request.is_some() {
            exchange.request = None;
        }
        let new_texts = self.texts.take_new_texts();
        Some(PackedExchange { seat, exchange, packed_request, new_texts })
    }
}
