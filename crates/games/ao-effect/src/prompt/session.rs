//! The prompt's loop: it runs what the user types, and lets time pass in between.

use std::io;
use std::time::Duration;

use botyard_aos::{VmInput, VmOutput};
use botyard_core::Script;
use botyard_core::draw::is_drawing;
use tokio::time::MissedTickBehavior;

use super::connection::{ArenaConnection, TICK};
use super::entries::{EntryReader, PromptEntry};
use super::error::PromptError;
use super::keyboard::Keyboard;
use super::lua_file::{is_arena_script, read_with_modules};
use super::screen::Screen;
use super::user_process::{TYPED_FILE, UserProcess};
use crate::referee::Mailbox;

/// One run of the prompt, which joins the user, their process and an arena.
pub struct PromptSession<'a> {
    process: UserProcess,
    arena: ArenaConnection<'a>,
    screen: Screen,
    reader: EntryReader,
    /// Whether the first mistake ends the prompt.
    is_strict: bool,
}

impl<'a> PromptSession<'a> {
    pub fn new(
        process: UserProcess,
        arena: ArenaConnection<'a>,
        screen: Screen,
        is_strict: bool,
    ) -> Self {
        Self { process, arena, screen, reader: EntryReader::default(), is_strict }
    }

    pub fn greet(&mut self) -> io::Result<()> {
        let stored = &self.process.stored;
        let name = &stored.header.name;
        let restored = if stored.is_new { "" } else { ", as you left it" };
        self.screen.print(&format!(
            "Process `{name}`{restored}: {}\n{}\n.help lists the commands, and Ctrl-C leaves.",
            stored.id(),
            self.arena.describe()
        ))
    }

    /// Runs what is typed until the user leaves. `time_per_tick` is virtual time.
    pub async fn run(
        &mut self,
        keyboard: &mut Keyboard,
        time_per_tick: Duration,
    ) -> Result<(), PromptError> {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            keyboard.ask(self.prompt_text().await);
            let line = loop {
                tokio::select! {
                    biased;
                    line = keyboard.line() => break line,
                    _ = ticks.tick() => self.advance(time_per_tick).await?,
                }
                if self.arena.is_stopped() {
                    return Ok(());
                }
            };
            let entry = match line {
                Some(line) => self.reader.read(&line),
                None => self.reader.finish(),
            };
            match entry {
                PromptEntry::Nothing => {}
                PromptEntry::Code(code) => {
                    let input = VmInput::eval(self.arena.now(), TYPED_FILE, &code);
                    self.handle(vec![input]).await?;
                }
                PromptEntry::Load(path) => match read_with_modules(&path) {
                    Ok(script) => self.load(&script).await?,
                    Err(error) => self.report_error(error.to_string())?,
                },
                PromptEntry::Wait(time) => self.wait(time).await?,
                PromptEntry::Print(text) => self.screen.print(text)?,
                PromptEntry::Mistake(error) => self.report_error(error.to_string())?,
                PromptEntry::Exit => return Ok(()),
            }
        }
    }

    async fn prompt_text(&mut self) -> String {
        if self.reader.is_continuing() {
            "... ".to_owned()
        } else if self.screen.is_interactive() {
            self.process.prompt_text().await
        } else {
            String::new()
        }
    }

    /// Runs a Lua file in the process.
    pub async fn load(
        &mut self,
        Script { file, code, modules }: &Script,
    ) -> Result<(), PromptError> {
        if is_arena_script(code) {
            self.screen.print(&format!(
                "{file} is an arena script, which replaces the field and is no part of a bot.\n\
                 Leave, and start again with: botyard aos --arena {file}"
            ))?;
            return Ok(());
        }
        self.screen.print(&format!("Loading {file}"))?;
        let now = self.arena.now();
        let mut inputs = Vec::new();
        for (path, module_code) in modules {
            inputs.push(VmInput::module(now, path, module_code));
        }
        inputs.push(VmInput::eval(now, file, code));
        self.handle(inputs).await
    }

    /// Lets time pass as fast as the arena allows.
    async fn wait(&mut self, time: Duration) -> Result<(), PromptError> {
        let ticks = time.as_millis().div_ceil(TICK.as_millis());
        for _ in 0..ticks {
            if self.arena.is_stopped() {
                break;
            }
            // A host's clock cannot be hurried.
            if matches!(self.arena, ArenaConnection::Remote(_)) {
                tokio::time::sleep(TICK).await;
            }
            self.advance(TICK).await?;
        }
        Ok(())
    }

    /// Moves a local arena on by this much time, and hands the process all that has arrived.
    async fn advance(&mut self, time: Duration) -> Result<(), PromptError> {
        self.arena.allow_time(time);
        while let Some(reports) = self.arena.play_slice().await? {
            self.receive_mail().await?;
            for report in reports {
                self.screen.print(&report)?;
            }
        }
        self.receive_mail().await?;
        if let Some(account) = self.arena.account() {
            self.process.stored.save_account(account)?;
        }
        Ok(())
    }

    /// Hands the process its messages, and shows the host's notices.
    async fn receive_mail(&mut self) -> Result<(), PromptError> {
        let mut inputs = Vec::new();
        let mut notices = Vec::new();
        for message in self.arena.mailbox().take_delivered() {
            if Mailbox::is_notice(&message) {
                notices.extend(message.content.data.clone());
            } else {
                inputs.push(VmInput::Message(message));
            }
        }
        self.handle(inputs).await?;
        for notice in notices {
            self.screen.print(&notice)?;
        }
        Ok(())
    }

    /// Has the process handle the inputs. Shows what it prints, and posts what it sends.
    async fn handle(&mut self, inputs: Vec<VmInput>) -> Result<(), PromptError> {
        for (input, output) in self.process.handle(inputs).await? {
            let VmOutput { sent, printed, error, .. } = output;
            let lines = printed.lines().filter(|line| !is_drawing(line));
            self.screen.print(&String::from_iter(lines.flat_map(|line| [line, "\n"])))?;
            self.arena.mailbox().log(&printed);
            for message in sent {
                self.arena.mailbox().post(message);
            }
            let Some(mut error) = error else { continue };
            if matches!(input, VmInput::Message(_)) {
                error += &format!(" (while {})", input.describe());
            }
            self.report_error(error)?;
        }
        Ok(())
    }

    fn report_error(&mut self, problem: String) -> Result<(), PromptError> {
        if self.is_strict {
            return Err(PromptError::Strict(problem));
        }
        Ok(self.screen.print(&format!("error: {problem}"))?)
    }

    /// Lets what was sent last arrive, as it would on a network that does not stop.
    pub async fn leave(mut self) -> Result<(), PromptError> {
        self.screen = Screen::Off;
        self.is_strict = false;
        if self.process.stored.is_kept() || self.arena.mailbox().has_posted() {
            self.wait(self.arena.round_trip()).await?;
        }
        Ok(())
    }
}
