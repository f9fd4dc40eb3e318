//! A game without its types, so that all games fit one list.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use botyard_bots::ProtocolGuess;
use botyard_core::live::MatchHeader;
use botyard_core::settings::{self, Override, SettingHelp};
use botyard_core::{InputError, Map, Mismatch, PainterModule, Replay, Rules, Seed};
use botyard_link::{Program, block_on};
use botyard_referee::{
    ArenaConfig, CheckReport, ConnectMode, DevTools, Game, Info, Kit, Level, Render, SettingsOf,
};
use botyard_stats::RunningStandings;
use clap::{Args, FromArgMatches};
use serde::Deserialize;
use serde_json::Value;

use crate::host::{self, HostPlan, Record};
use crate::playback::{GamePlayback, Playback};
use crate::{
    MatchSpec, Rerun, RerunPlan, RunContext, TranscriptEntry, check, play, probe, rerun, transcript,
};

pub trait AnyGame: botyard_bots::Game {
    fn info(&self) -> Info;

    /// An object with the JSON Schema of each kind of message.
    fn schemas(&self) -> serde_json::Map<String, Value>;

    fn describe_settings(&self) -> Vec<SettingHelp>;

    /// All settings, as a [`MatchSpec`] holds them.
    fn resolve_settings(&self, overrides: &[Override]) -> Result<Value, InputError>;

    /// Resolved settings, changed for a [`smoke_test`](crate::smoke_test).
    fn smoke_test_settings(&self, settings: &Value) -> Value;

    /// How long a bot may take to start, under resolved settings.
    fn startup(&self, settings: &Value) -> Duration;

    /// A map file's text, as a [`MatchSpec`] holds it.
    fn parse_map(&self, text: &str, players: usize) -> Result<Value, InputError>;

    /// As the text of a map file, and as JSON.
    fn generate_map(&self, players: usize, seed: Seed) -> (String, Value);

    /// Plays one match on this thread. An error is never a bot's fault.
    fn play(&self, spec: &MatchSpec, context: &RunContext) -> anyhow::Result<Replay>;

    /// Seats the bots that join, and shows `finished` each match as it ends.
    fn host(
        &self,
        plan: &HostPlan,
        address: SocketAddr,
        context: &RunContext,
        finished: &mut dyn FnMut(&Record),
    ) -> anyhow::Result<RunningStandings>;

    /// Runs the command that [`Info::console`] describes.
    fn console(
        &self,
        plan: &HostPlan,
        flags: &clap::ArgMatches,
        context: &RunContext,
    ) -> anyhow::Result<()>;

    fn verify(&self, replay: &Replay) -> Result<(), Mismatch>;

    fn kits(&self) -> &'static [Kit];

    /// Takes the spec's one bot through the protocol.
    fn check(&self, spec: &MatchSpec, context: &RunContext) -> anyhow::Result<CheckReport>;

    fn rerun(&self, plan: &RerunPlan, context: &RunContext) -> anyhow::Result<Rerun>;

    /// The ES modules that paint it.
    fn painter(&self) -> &'static [PainterModule];

    fn film(&self, opening: MatchHeader) -> anyhow::Result<Box<dyn Playback>>;

    /// Shows `entry` what one seat was sent, replied and logged, in order.
    fn transcribe(
        &self,
        replay: &Replay,
        seat: usize,
        entry: &mut dyn FnMut(TranscriptEntry),
    ) -> anyhow::Result<()>;

    /// Adds the flags that [`AnyGame::run_bot`] reads.
    fn with_bot_flags(&self, command: clap::Command) -> clap::Command;

    fn run_bot(&self, level: Level, flags: &clap::ArgMatches) -> anyhow::Result<()>;
}

pub(crate) struct Erased<G>(pub G);

type MapOf<G> = <<G as Game>::Rules as Rules>::Map;

impl<G: DevTools + Sync> botyard_bots::Game for Erased<G> {
    fn name(&self) -> &'static str {
        G::INFO.name
    }

    fn takes_urls(&self) -> bool {
        matches!(G::CONNECT_MODE, ConnectMode::Serve(_))
    }

    fn takes_scripts(&self) -> bool {
        matches!(G::CONNECT_MODE, ConnectMode::Scripts)
    }

    fn try_protocol(&self, program: &Program, startup: Duration) -> io::Result<ProtocolGuess> {
        block_on(probe::try_protocol::<G>(program, startup))?
    }
}

impl<G: DevTools + Sync> AnyGame for Erased<G> {
    fn info(&self) -> Info {
        G::INFO
    }

    fn schemas(&self) -> serde_json::Map<String, Value> {
        G::schemas().into_iter().map(|(name, schema)| (name.to_owned(), schema.into())).collect()
    }

    fn describe_settings(&self) -> Vec<SettingHelp> {
        settings::describe::<SettingsOf<G>>()
    }

    fn resolve_settings(&self, overrides: &[Override]) -> Result<Value, InputError> {
        settings::resolve::<SettingsOf<G>>(overrides).map(to_value)
    }

    fn smoke_test_settings(&self, settings: &Value) -> Value {
        to_value(G::smoke_test_settings(
            Deserialize::deserialize(settings).expect("they were resolved"),
        ))
    }

    fn startup(&self, settings: &Value) -> Duration {
        G::startup(&Deserialize::deserialize(settings).expect("they were resolved"))
    }

    fn parse_map(&self, text: &str, players: usize) -> Result<Value, InputError> {
        let map: MapOf<G> = text.parse()?;
        map.check_room(players)?;
        Ok(to_value(map))
    }

    fn generate_map(&self, players: usize, seed: Seed) -> (String, Value) {
        let map = MapOf::<G>::generate(players, seed);
        (map.to_string(), to_value(map))
    }

    fn play(&self, spec: &MatchSpec, context: &RunContext) -> anyhow::Result<Replay> {
        block_on(play::play::<G>(spec, Vec::new(), context))?
    }

    fn host(
        &self,
        plan: &HostPlan,
        address: SocketAddr,
        context: &RunContext,
        finished: &mut dyn FnMut(&Record),
    ) -> anyhow::Result<RunningStandings> {
        block_on(host::host::<G>(plan, address, context, finished))?
    }

    fn console(
        &self,
        plan: &HostPlan,
        flags: &clap::ArgMatches,
        context: &RunContext,
    ) -> anyhow::Result<()> {
        let run = async |house: ArenaConfig<G>| G::console(house, flags).await;
        block_on(host::keep_house::<G>(plan, context, &mut |_| (), run))?.map(drop)
    }

    fn verify(&self, replay: &Replay) -> Result<(), Mismatch> {
        botyard_core::verify::<G::Rules>(replay, |_, _| ())
    }

    fn transcribe(
        &self,
        replay: &Replay,
        seat: usize,
        entry: &mut dyn FnMut(TranscriptEntry),
    ) -> anyhow::Result<()> {
        transcript::transcribe::<G>(replay, seat, entry)
    }

    fn kits(&self) -> &'static [Kit] {
        G::KITS
    }

    fn check(&self, spec: &MatchSpec, context: &RunContext) -> anyhow::Result<CheckReport> {
        block_on(check::check::<G>(spec, context))?
    }

    fn rerun(&self, plan: &RerunPlan, context: &RunContext) -> anyhow::Result<Rerun> {
        block_on(rerun::rerun::<G>(plan, context))?
    }

    fn painter(&self) -> &'static [PainterModule] {
        G::Rules::PAINTER
    }

    fn film(&self, opening: MatchHeader) -> anyhow::Result<Box<dyn Playback>> {
        Ok(Box::new(GamePlayback::<G>::start(opening)?))
    }

    fn with_bot_flags(&self, command: clap::Command) -> clap::Command {
        G::BotArgs::augment_args(command)
    }

    fn run_bot(&self, level: Level, flags: &clap::ArgMatches) -> anyhow::Result<()> {
        block_on(G::run_bot(level, G::BotArgs::from_arg_matches(flags)?))?
    }
}

fn to_value(value: impl serde::Serialize) -> Value {
    serde_json::to_value(value).expect("a game's types have a JSON form")
}
