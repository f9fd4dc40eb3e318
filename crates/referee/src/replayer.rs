//! Playing a match of any game again, input by input, for the viewer.

use botyard_core::live::MatchHeader;
use botyard_core::{
    AnyRender, Audience, IllegalInput, InputError, Render, Rules, SceneChanges, Setup,
};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::{PackedExchange, Referee, TextTable};

/// A state of any game, with the input that follows it once that has been read.
pub trait Replayer: Send {
    fn state(&self) -> &dyn AnyRender;

    /// The step that the state is shown under: that of the next input, or else the match's last.
    fn step(&self) -> u32;

    /// The request that shows what a seat sees in this state, if the game has a fog.
    fn view(&self, seat: usize) -> Option<String>;

    /// The state's scene.
    fn scene(&mut self) -> Box<RawValue>;

    /// What has changed in the scene, if the game can say. It must have been asked for the scene,
    /// or for its changes, in the state before.
    fn scene_changes(&mut self) -> Option<SceneChanges>;

    /// Reads the input that follows the state, without applying it.
    fn read_input(&mut self, json: &str) -> serde_json::Result<()>;

    /// The milliseconds for which that input is on screen at normal speed.
    fn screen_time(&self) -> u32;

    /// Whether a seat was sent anything while that input was gathered.
    fn asks(&self, seat: usize) -> bool;

    /// What a seat was sent and answered while that input was gathered.
    fn exchange(&self, seat: usize, texts: &mut TextTable) -> Option<PackedExchange>;

    /// Applies that input.
    fn apply_input(&mut self) -> Result<(), IllegalInput>;

    /// A copy of the state alone.
    fn copy_state(&self) -> Box<dyn Replayer>;
}

impl Clone for Box<dyn Replayer> {
    fn clone(&self) -> Self {
        self.copy_state()
    }
}

/// A match before its first input.
pub struct ReplayStart {
    pub replayer: Box<dyn Replayer>,
    /// See [`Render::static_scene`].
    pub static_scene: Box<RawValue>,
}

pub(crate) fn start<R: Referee>(
    header: &MatchHeader,
    audience: Option<Audience>,
) -> Result<ReplayStart, InputError> {
    let parse = |json| serde_json::from_str::<Value>(json).map_err(InputError::new);
    let settings = parse(&header.settings)?;
    let map = parse(&header.map)?;
    let players = header.names.len();
    let setup = Setup::<R::Rules>::from_json(&settings, Some(&map), players, header.seed)?;
    let state = setup.start_version(header.rules_version)?;
    let static_scene = R::Rules::static_scene(&setup.map, &state);
    Ok(ReplayStart {
        replayer: Box::new(TypedReplayer::<R> { state, input: None, scene: None, audience }),
        static_scene: to_raw_value(&static_scene).expect("a scene has a JSON form"),
    })
}

struct TypedReplayer<R: Referee> {
    state: R::Rules,
    input: Option<<R::Rules as Rules>::Input>,
    /// The scene that was last asked for.
    scene: Option<<R::Rules as Render>::Scene>,
    audience: Option<Audience>,
}

impl<R: Referee> Replayer for TypedReplayer<R> {
    fn state(&self) -> &dyn AnyRender {
        &self.state
    }

    fn step(&self) -> u32 {
        if self.state.end().is_some() { self.state.steps() } else { R::next_step(&self.state) }
    }

    fn view(&self, seat: usize) -> Option<String> {
        if !R::Rules::HAS_FOG {
            return None;
        }
        Some(R::next_request(&self.state, seat)?.body)
    }

    fn scene(&mut self) -> Box<RawValue> {
        to_raw_value(self.scene.insert(self.state.scene())).expect("a scene has a JSON form")
    }

    fn scene_changes(&mut self) -> Option<SceneChanges> {
        self.state.update_scene(self.scene.as_mut()?)
    }

    fn read_input(&mut self, json: &str) -> serde_json::Result<()> {
        let input = serde_json::from_str(json)?;
        self.input = Some(match &self.audience {
            Some(audience) => self.state.redact(input, audience),
            None => input,
        });
        Ok(())
    }

    fn screen_time(&self) -> u32 {
        self.input.as_ref().map_or(0, |input| self.state.screen_time(input))
    }

    fn asks(&self, seat: usize) -> bool {
        self.input.as_ref().is_some_and(|input| R::asks(&self.state, input, seat))
    }

    fn exchange(&self, seat: usize, texts: &mut TextTable) -> Option<PackedExchange> {
        R::packed_exchange(&self.state, self.input.as_ref()?, seat, texts)
    }

    fn apply_input(&mut self) -> Result<(), IllegalInput> {
        self.input.take().map_or(Ok(()), |input| self.state.apply(&input))
    }

    fn copy_state(&self) -> Box<dyn Replayer> {
        let audience = self.audience.clone();
        Box::new(Self { state: self.state.clone(), input: None, scene: None, audience })
    }
}
