//! A match as the viewer gets it. Frame N is the state after N inputs, with what the bots were
//! sent in that state. Frames are made when they are asked for, from states kept along the way.

mod notes;
mod timeline;

use anyhow::Context;
use botyard_core::live::{MatchEvent, MatchHeader};
use botyard_core::{MatchResult, Rules, Settings, Setup};
use botyard_referee::{Game, InputOf, Render};
use serde_json::{Value, json};

use notes::Notes;
use timeline::Timeline;
pub use timeline::TimelineCursor;

/// Frames are fetched this many at a time.
pub const CHUNK: usize = 64;
const MOST_CHECKPOINTS: usize = 128;

/// It can be watched while it grows.
pub trait Playback: Send {
    fn take(&mut self, cue: MatchEvent) -> anyhow::Result<()>;

    /// No more cues will come, whether or not the match has ended.
    fn close(&mut self);

    fn frames(&self) -> usize;

    fn names(&self) -> &[String];

    fn opening(&self) -> Value;

    /// What the viewer does not know yet.
    fn timeline(&self, known: TimelineCursor) -> Value;

    fn scenes(&mut self, chunk: usize) -> Value;

    /// What one seat was sent, replied, logged and drew.
    fn exchanges(&mut self, seat: usize, chunk: usize) -> Value;
}

pub(crate) struct GamePlayback<G: Game> {
    opening: Value,
    names: Vec<String>,
    latest: G::Rules,
    /// As JSON, which is far smaller than their typed form.
    inputs: Vec<Box<str>>,
    /// The states at every `stride` frames.
    checkpoints: Vec<G::Rules>,
    stride: usize,
    /// Where the latest chunk that was made began.
    bookmark: Option<(usize, G::Rules)>,
    notes: Vec<Notes>,
    timeline: Timeline,
    result: Option<MatchResult>,
    is_closed: bool,
}

impl<G: Game> GamePlayback<G> {
    pub fn start(MatchHeader { settings, map, seed, names }: MatchHeader) -> anyhow::Result<Self> {
        G::INFO.check_players(names.len())?;
        let (settings, map) = (serde_json::from_str(&settings)?, serde_json::from_str(&map)?);
        let setup = Setup::<G::Rules> { map, settings, players: names.len(), seed };
        setup.settings.check().map_err(|conflict| anyhow::anyhow!(conflict.cause))?;
        let state = G::Rules::start(&setup)?;
        Ok(Self {
            opening: json!({
                "game": G::INFO.name,
                "seed": seed.0.to_string(),
                "step": G::INFO.step,
                "charts": G::Rules::CHARTS,
                "chunk": CHUNK,
                "backdrop": G::Rules::static_scene(&setup.map, &state),
            }),
            inputs: Vec::new(),
            checkpoints: vec![state.clone()],
            stride: CHUNK,
            bookmark: None,
            notes: names.iter().map(|_| Notes::default()).collect(),
            timeline: Timeline::new(&state, names.len()),
            latest: state,
            names,
            result: None,
            is_closed: false,
        })
    }

    fn play(&mut self, json: String) -> anyhow::Result<()> {
        let input: InputOf<G> = serde_json::from_str(&json)?;
        let (frame, screen_time) = (self.inputs.len(), self.latest.screen_time(&input));
        for (seat, notes) in self.notes.iter_mut().enumerate() {
            if self.latest.asks(&input, seat) {
                notes.asked_in.push(frame);
            }
        }
        self.latest.apply(&input)?;
        self.inputs.push(json.into());
        self.timeline.add(&self.latest, screen_time, &self.notes);
        if self.inputs.len().is_multiple_of(self.stride) {
            self.checkpoints.push(self.latest.clone());
        }
        if self.checkpoints.len() > MOST_CHECKPOINTS {
            self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
        Ok(())
    }

    /// Shows `visit` each frame of a chunk: its number, its state, and the input that follows it.
    fn each_frame(
        &mut self,
        chunk: usize,
        mut visit: impl FnMut(&Self, usize, &G::Rules, Option<&InputOf<G>>),
    ) {
        let first = chunk.saturating_mul(CHUNK);
        let Some(checkpoint) = self.checkpoints.get(first / self.stride) else { return };
        let kept = first - first % self.stride;
        let bookmark = self.bookmark.take().filter(|(frame, _)| (kept..=first).contains(frame));
        let (start, mut state) = bookmark.unwrap_or_else(|| (kept, checkpoint.clone()));
        for frame in start..first.saturating_add(CHUNK).min(self.frames()) {
            let input = self
                .inputs
                .get(frame)
                .map(|json| serde_json::from_str(json).expect("it was read before"));
            if frame == first {
                self.bookmark = Some((frame, state.clone()));
            }
            if frame >= first {
                visit(self, frame, &state, input.as_ref());
            }
            input.inspect(|input| state.apply(input).expect("it was played before"));
        }
    }

    /// Completes "… wins by".
    fn advantage(&self) -> Option<&'static str> {
        let mut players = Vec::from_iter(self.latest.placings().into_iter().enumerate());
        players.sort_by_key(|(_, standing)| standing.rank);
        let [(first, ahead), (next, behind), ..] = players[..] else { return None };
        (ahead.rank < behind.rank).then(|| self.latest.advantage(first, next))
    }
}

impl<G: Game> Playback for GamePlayback<G> {
    fn take(&mut self, cue: MatchEvent) -> anyhow::Result<()> {
        match cue {
            MatchEvent::Input(json) => {
                self.play(json).with_context(|| format!("input {}", self.frames()))?;
            }
            MatchEvent::Notes(more) => self
                .notes
                .get_mut(more.seat)
                .context("notes on a seat that is not there")?
                .add(*more),
            MatchEvent::Name(seat, name) => self.names[seat] = name,
            MatchEvent::End(result) => {
                self.names = result.players.iter().map(|player| player.name.clone()).collect();
                self.result = Some(*result);
            }
        }
        Ok(())
    }

    fn close(&mut self) {
        self.is_closed = true;
    }

    fn frames(&self) -> usize {
        self.inputs.len() + 1
    }

    fn names(&self) -> &[String] {
        &self.names
    }

    fn opening(&self) -> Value {
        self.opening.clone()
    }

    fn timeline(&self, known: TimelineCursor) -> Value {
        let mut news = self.timeline.since(known);
        news["names"] = json!(self.names);
        if self.is_closed && news["hasMore"] == false {
            news["ending"] = json!({"result": self.result, "advantage": self.advantage()});
        }
        news
    }

    fn scenes(&mut self, chunk: usize) -> Value {
        let mut scenes = Vec::new();
        self.each_frame(chunk, |_, _, state, _| {
            let placings = Vec::from_iter(state.placings().iter().map(|it| (it.rank, it.score)));
            scenes.push(json!({"standings": placings, "scene": state.scene()}));
        });
        scenes.into()
    }

    fn exchanges(&mut self, seat: usize, chunk: usize) -> Value {
        let mut exchanges = Vec::new();
        self.each_frame(chunk, |reel, frame, state, input| {
            let Some(notes) = reel.notes.get(seat) else { return };
            let exchange = input.and_then(|input| G::exchange(state, input, seat));
            exchanges.extend(notes.of_frame(frame, exchange, input.is_none()));
        });
        exchanges.into()
    }
}
