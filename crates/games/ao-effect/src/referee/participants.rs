//! Playing one time slice with all the processes around the arena.

use std::borrow::BorrowMut;

use botyard_aos::Id;
use botyard_referee::{MatchError, Seat};
use futures_util::TryStreamExt;
use futures_util::stream::FuturesOrdered;

use super::{ArenaScript, InputSink, Participant};
use crate::rules::{Awaited, Input, Sent, TimeSlice};

/// The room that a replay needs for the time slices of the longest round, if nothing is sent.
const RESERVED_BYTES: usize = 80 << 20;

/// All the processes around the arena, and the arena script if there is one.
pub struct Participants<S> {
    pub list: Vec<Participant<S>>,
    pub script: Option<ArenaScript>,
}

impl<S: BorrowMut<Seat>> Participants<S> {
    pub fn find(&mut self, id: Id) -> Option<&mut Participant<S>> {
        self.list.iter_mut().find(|participant| participant.id == id)
    }

    /// Adds what the processes send to a slice, and plays it. The caller has set the slice's end,
    /// and who joins or leaves for other reasons than a fault.
    pub async fn play_slice(
        &mut self,
        sink: &mut dyn InputSink,
        mut slice: TimeSlice,
    ) -> Result<(), MatchError> {
        let world = sink.world();
        let input_number = sink.recorded_inputs() + 1;
        let ids = Vec::from_iter(self.list.iter().map(|participant| participant.id));
        let mut mail = vec![Vec::new(); ids.len()];
        for (index, message) in world.mail_for(ids, slice.until) {
            mail[index].push(message.clone());
        }
        let mut turns = FuturesOrdered::new();
        for (participant, mail) in self.list.iter_mut().zip(mail) {
            if participant.has_work(&mail) {
                turns.push_back(participant.take_turn(world, mail, input_number));
            }
        }
        let parts: Vec<TimeSlice> = turns.try_collect().await?;
        for part in parts {
            slice.typed.extend(part.typed);
            slice.sent.extend(part.sent);
            slice.left.extend(part.left);
        }
        // Each sender has its share, but at a host new senders can come all through a round.
        if RESERVED_BYTES + slice.sent.iter().map(Sent::size).sum::<usize>() > sink.room() {
            slice.sent.clear();
        }
        sink.play(&Input::TimeSlice(slice))?;
        self.settle(sink).await
    }

    /// Answers the arena's calls of its script, and then notes what has become of each process.
    pub async fn settle(&mut self, sink: &mut dyn InputSink) -> Result<(), MatchError> {
        if let Some(script) = &mut self.script {
            while let Some(Awaited::Script(call)) = sink.world().awaited() {
                let output = script.answer(sink.world(), call).await?;
                sink.play(&Input::Script(output))?;
            }
        }
        for participant in &mut self.list {
            participant.follow_round(sink.world());
        }
        Ok(())
    }

    /// Whether something is about to be sent that no message in flight has caused.
    pub fn has_unsent(&self) -> bool {
        self.list.iter().any(|participant| participant.has_work(&[]))
    }
}
