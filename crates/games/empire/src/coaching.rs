//! The mistakes that `empire` bots make, and feeding one a recorded match.

use botyard_core::replay::Mishap;
use botyard_referee::{
    Coaching, Examiner, Finding, Kit, Level, Prompter, Report, Seat, TranscriptEntry, Trial,
    program_kits,
};

use crate::wire::Command;
use crate::{Empire, Settings, Turn, World, referee};

impl Coaching for Empire {
    const KITS: &[Kit] = program_kits!("Empire.java");

    fn briefly(usual: Settings) -> Settings {
        Settings { rounds: 4, ..usual }
    }

    async fn check(examiner: &impl Examiner<Self>, report: &mut Report) -> anyhow::Result<()> {
        // With money to spend, a bot shows what it does in every phase.
        let settings = Settings { rounds: 6, start_money: 30, ..examiner.settings() };
        let trial = examiner.trial(settings, Some(Level::Idle)).await?;
        let (unanswered, refused): (Vec<_>, Vec<_>) =
            trial.mishaps().partition(|entry| command(entry).is_none());
        let first = unanswered.first().copied();
        let in_round = |round: fn(u32) -> bool| first.filter(|entry| entry.step.is_some_and(round));
        let diagnose =
            |entry, cure| trial.stdio_mistake(entry).unwrap_or_else(|| trial.finding(entry, cure));
        type Rounds = fn(u32) -> bool;
        let steps: [(_, Rounds, _); 3] = [
            (
                "starts and gives its name",
                |round| round == 0,
                r#"Listen on localhost at BOTYARD_PORT, and answer the POST that has `yourid` with {"name":"…"} and a Content-Length."#,
            ),
            (
                "answers a turn with commands",
                |round| round == 1,
                r#"Answer each POST with one command, such as {"type":"pass"}. A turn's first request has no `last_command_status`."#,
            ),
            (
                "answers turn after turn",
                |round| round > 1,
                "It got through round 1, so it may be forgetting that `map` comes only in round 1. Keep the map from then.",
            ),
        ];
        for (name, round, cure) in steps {
            if !report.require(name, in_round(round).map(|entry| diagnose(entry, cure))) {
                return Ok(());
            }
        }
        report.require("ends its turns with pass", never_passes(&trial));
        let (early, illegal): (Vec<_>, Vec<_>) = refused
            .into_iter()
            .partition(|it| it.problem.as_deref().is_some_and(Turn::is_about_phases));
        let cure = "The command is out of phase. Give all moves first, then upgrades, then towns, then units.";
        report.require(
            "keeps to the order of the phases",
            early.first().map(|entry| trial.finding(entry, cure)),
        );
        let cure = "A refused command changes nothing, and `last_command_status` says why.";
        report.advise(
            "gives only legal commands",
            illegal.first().map(|entry| trial.finding(entry, cure)),
        );
        Ok(())
    }

    async fn rerun(
        seat: &mut Seat<Self>,
        number: usize,
        prompter: &mut impl Prompter<World>,
    ) -> anyhow::Result<()> {
        referee::rerun(seat, number, prompter).await
    }
}

fn command(entry: &TranscriptEntry) -> Option<Command> {
    let reply = entry
        .reply
        .as_ref()
        .filter(|_| entry.step != Some(0) && entry.mishap.is_none_or(|it| it == Mishap::Refused));
    Command::parse(reply?.as_bytes()).ok()
}

fn never_passes(trial: &Trial) -> Option<Finding> {
    let turns =
        trial.entries.chunk_by(|a, b| a.step == b.step).filter(|turn| turn[0].step > Some(0));
    let last = turns.filter_map(<[_]>::last).find(|last| last.mishap.is_some())?;
    let cure = r#"It never passed, so the referee ended its turn. Answer {"type":"pass"} when it is done, and do not repeat a command that was refused."#;
    Some(trial.finding(last, cure))
}
