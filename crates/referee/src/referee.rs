//! What runs a game's matches. Most games take a stock loop, and need not implement this.

use botyard_core::{Fault, Recorder, Render, Rules};

use crate::{
    Exchange, MatchError, PackedExchange, ReplayFeed, ReplyLimits, Request, Seat, TextTable,
};

/// A game's loop, and the same exchanges rebuilt from a replay.
#[expect(async_fn_in_trait, reason = "a match stays on one thread, so no future need be Send")]
pub trait Referee: 'static {
    type Rules: Render;

    /// Whether a match opens with a greeting, which a bot must answer to count as started.
    const HAS_GREETING: bool = false;

    /// The time limits, and what becomes of a bot that misses them.
    fn reply_limits(settings: &<Self::Rules as Rules>::Settings) -> ReplyLimits;

    /// Plays until the rules end the match. It removes or eliminates seats on the way, and leaves
    /// the others to its caller.
    async fn run(
        recorder: &mut Recorder<Self::Rules>,
        seats: &mut [Seat],
    ) -> Result<(), MatchError>;

    /// The step that the next input belongs to.
    fn next_step(state: &Self::Rules) -> u32 {
        state.steps()
    }

    /// What the seat is sent next, if that follows from the state alone. With a match's first
    /// request, Botyard tries whether a program is on stdio.
    fn next_request(_state: &Self::Rules, _seat: usize) -> Option<Request> {
        None
    }

    /// Whether the seat was sent anything while `input` was gathered in `state`.
    fn asks(state: &Self::Rules, input: &<Self::Rules as Rules>::Input, seat: usize) -> bool;

    /// What the seat was sent and answered while `input` was gathered in `state`.
    fn exchange(
        state: &Self::Rules,
        input: &<Self::Rules as Rules>::Input,
        seat: usize,
    ) -> Option<Exchange>;

    /// The same exchange for the viewer, with its request packed if the game can do that.
    fn packed_exchange(
        state: &Self::Rules,
        input: &<Self::Rules as Rules>::Input,
        seat: usize,
        _texts: &mut TextTable,
    ) -> Option<PackedExchange> {
        let exchange = Self::exchange(state, input, seat)?;
        Some(PackedExchange { exchange, packed_request: None })
    }

    /// Sends a bot each request of the feed. Gives the fault for which it stopped early, if any.
    async fn rerun(
        seat: &mut Seat,
        feed: &mut ReplayFeed<'_, Self::Rules>,
    ) -> Result<Option<Fault>, MatchError>;
}
