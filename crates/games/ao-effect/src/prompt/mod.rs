//! `botyard aos`: a prompt at a Lua process, in an arena of its own or at a host.

mod journal;
mod lines;
mod process;
mod screen;
mod venue;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use botyard_aos::VmInput;
use botyard_core::draw::is_drawing;
use botyard_core::{InputError, Script};
use botyard_referee::{ArenaConfig, MatchError};
use clap::FromArgMatches;
use journal::Journal;
use lines::{Entry, Reader};
use process::Process;
use screen::{Keyboard, Screen};
use tokio::time::MissedTickBehavior;
use venue::Venue;

use crate::referee::Mailbox;

/// How often the arena moves on in real time.
const TICK: Duration = Duration::from_millis(25);
const TYPED: &str = "aos";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The process keeps its id, globals, handlers and balance under this name [default: `default`
    /// at a terminal, and otherwise nothing is kept]
    name: Option<String>,
    /// Load a Lua file first; repeatable
    #[arg(long, value_name = "FILE")]
    load: Vec<PathBuf>,
    /// Start the process over, with a new id
    #[arg(long)]
    fresh: bool,
    /// Join a `botyard host ao-effect` instead of running an arena here
    #[arg(long, value_name = "URL")]
    #[arg(conflicts_with_all = ["against", "speed", "arena", "map", "set", "config", "replay", "watch"])]
    connect: Option<String>,
    /// Run the arena's clock this many times faster than real time
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = speed)]
    speed: f64,
    /// Exit with status 1 at the first Lua error, so that a script's `assert` fails a test
    #[arg(long)]
    strict: bool,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|it| (0.01..=1000.0).contains(it))
        .ok_or("expected a number from 0.01 to 1000")
}

struct Console<'a> {
    process: Process,
    venue: Venue<'a>,
    screen: Screen,
    reader: Reader,
    is_strict: bool,
}

pub async fn run_with_flags(
    config: ArenaConfig<'_>,
    flags: clap::ArgMatches,
) -> Result<(), MatchError> {
    let args = Args::from_arg_matches(&flags).map_err(MatchError::game)?;
    run(config, args).await.map_err(|error| match error.downcast::<MatchError>() {
        Ok(error) => error,
        Err(error) => match error.downcast::<InputError>() {
            Ok(error) => error.into(),
            Err(error) => MatchError::game(format!("{error:#}")),
        },
    })
}

/// Reads a Lua file. The files beside it are its modules only if they make up one bot.
fn read_with_modules(path: &Path) -> Result<Script, InputError> {
    let script = botyard_bots::files::read_script_file(path)?;
    let folder = Path::new(".").join(path).with_file_name("");
    if !folder.join(botyard_bots::MANIFEST).exists() {
        return Ok(script);
    }
    botyard_bots::read_lua(&folder, &script.file, false).map_err(InputError::new)
}

async fn run(config: ArenaConfig<'_>, args: Args) -> anyhow::Result<()> {
    let is_terminal = io::stdin().is_terminal();
    let name = args.name.as_deref().or(is_terminal.then_some("default"));
    let scripts = args.load.iter().map(|path| read_with_modules(path));
    let scripts = scripts.collect::<Result<Vec<_>, _>>()?;
    let journal = Journal::open(name, args.fresh, config.seed)?;
    let process = Process::restore(journal).await?;
    let venue = match &args.connect {
        Some(url) => Venue::connect(url, &process.journal, config.context.stop).await?,
        None => Venue::embed(config, &process.journal).await?,
    };
    let (screen, mut keyboard) = screen::open(is_terminal, process.journal.history_file())?;
    let mut console =
        Console { process, venue, screen, reader: Reader::default(), is_strict: args.strict };
    if is_terminal {
        console.greet()?;
    }
    for script in &scripts {
        console.load(script).await?;
    }
    // The clock of an arena here stands still for a script, so that the script can be a test.
    let pace = if is_terminal || args.connect.is_some() {
        TICK.mul_f64(args.speed)
    } else {
        Duration::ZERO
    };
    console.converse(&mut keyboard, pace).await?;
    console.leave().await
}

impl Console<'_> {
    fn greet(&mut self) -> io::Result<()> {
        let journal = &self.process.journal;
        let back = if journal.is_new { "" } else { ", as you left it" };
        let (name, id, place) = (&journal.header.name, journal.id(), self.venue.describe());
        self.screen.say(&format!(
            "Process `{name}`{back}: {id}\n{place}\n.help lists the commands, and Ctrl-C leaves."
        ))
    }

    /// `pace` is the virtual time that passes in a tick.
    async fn converse(&mut self, keyboard: &mut Keyboard, pace: Duration) -> anyhow::Result<()> {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            keyboard.ask(self.prompt().await);
            let line = loop {
                tokio::select! {
                    biased;
                    line = keyboard.line() => break line,
                    _ = ticks.tick() => self.pass(pace).await?,
                }
                if self.venue.is_stopped() {
                    return Ok(());
                }
            };
            let entry = match line {
                Some(line) => self.reader.read(&line),
                None => self.reader.finish(),
            };
            match entry {
                Entry::Nothing => {}
                Entry::Exit => return Ok(()),
                entry => self.obey(entry).await?,
            }
        }
    }

    async fn prompt(&mut self) -> String {
        match self.reader.prompt() {
            Some(prompt) => prompt.to_owned(),
            None if self.screen.is_interactive() => self.process.prompt().await,
            None => String::new(),
        }
    }

    async fn obey(&mut self, entry: Entry) -> anyhow::Result<()> {
        match entry {
            Entry::Code(code) => {
                self.feed(vec![VmInput::eval(self.venue.now(), TYPED, &code)]).await
            }
            Entry::Load(path) => match read_with_modules(&path) {
                Ok(script) => self.load(&script).await,
                Err(error) => self.complain(&error.to_string()),
            },
            Entry::Wait(time) => self.wait(time).await,
            Entry::Say(text) => Ok(self.screen.say(text)?),
            Entry::Mistake(error) => self.complain(&error.to_string()),
            Entry::Nothing | Entry::Exit => Ok(()),
        }
    }

    async fn load(&mut self, Script { file, code, modules }: &Script) -> anyhow::Result<()> {
        let defines = |name| {
            [format!("function {name}"), format!("{name} = function")]
                .iter()
                .any(|it| code.contains(it))
        };
        if defines("playerInitState") || defines("PlayerInitState") {
            let advice = format!(
                "{file} is an arena script, which replaces the field and is no part of a bot.\nLeave, and start again with: botyard aos --arena {file}"
            );
            return Ok(self.screen.say(&advice)?);
        }
        self.screen.say(&format!("Loading {file}"))?;
        let now = self.venue.now();
        let sources = modules.iter().map(|(path, code)| VmInput::module(now, path, code));
        self.feed(sources.chain([VmInput::eval(now, file, code)]).collect()).await
    }

    async fn wait(&mut self, time: Duration) -> anyhow::Result<()> {
        let ticks = time.as_millis().div_ceil(TICK.as_millis());
        for _ in 0..ticks {
            if self.venue.is_stopped() {
                break;
            }
            self.venue.take_real_time(TICK).await;
            self.pass(TICK).await?;
        }
        Ok(())
    }

    async fn pass(&mut self, time: Duration) -> anyhow::Result<()> {
        self.venue.owe(time);
        loop {
            let (news, goes_on) = self.venue.step().await?;
            let (notices, mail): (Vec<_>, Vec<_>) =
                self.venue.mailbox.collect().into_iter().partition(Mailbox::is_notice);
            self.feed(mail.into_iter().map(VmInput::Message).collect()).await?;
            let notices = notices.iter().filter_map(|notice| notice.content.data.clone());
            notices.chain(news).try_for_each(|line| self.screen.say(&line))?;
            if !goes_on {
                return self.process.journal.note_account(self.venue.account());
            }
        }
    }

    async fn feed(&mut self, stimuli: Vec<VmInput>) -> anyhow::Result<()> {
        for (stimulus, reaction) in self.process.react(stimuli).await? {
            let lines = reaction.printed.lines().filter(|line| !is_drawing(line));
            self.screen.say(&String::from_iter(lines.flat_map(|line| [line, "\n"])))?;
            self.venue.mailbox.log(&reaction.printed);
            reaction.sent.into_iter().for_each(|message| self.venue.mailbox.post(message));
            match (reaction.error, stimulus) {
                (None, _) => {}
                (Some(error), VmInput::Eval { .. }) => self.complain(&error)?,
                (Some(error), message) => {
                    self.complain(&format!("{error} (while {})", message.describe()))?;
                }
            }
        }
        Ok(())
    }

    fn complain(&mut self, problem: &str) -> anyhow::Result<()> {
        if self.is_strict {
            bail!("{problem}");
        }
        Ok(self.screen.say(&format!("error: {problem}"))?)
    }

    /// Lets what was sent last arrive, as it would on a network that does not stop.
    async fn leave(mut self) -> anyhow::Result<()> {
        (self.screen, self.is_strict) = (Screen::Off, false);
        if self.process.journal.is_kept() || self.venue.mailbox.has_posted() {
            self.wait(self.venue.round_trip()).await?;
        }
        Ok(())
    }
}
