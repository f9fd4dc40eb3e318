//! The mistakes that `ao-effect` bots make, and feeding one a recorded match.

use std::time::Duration;

use botyard_aos::WARNING;
use botyard_core::replay::Mishap;
use botyard_core::settings::Span;
use botyard_referee::{
    Coaching, Examiner, Finding, Kit, Level, Prompter, Report, Seat, TranscriptEntry, Trial,
    kit_files,
};

use crate::{AoEffect, Settings, World, referee};

impl Coaching for AoEffect {
    const KITS: &[Kit] = &[
        Kit {
            language: "lua",
            files: kit_files!("lua", "", ["main.lua", "strategy.lua"]),
            support: &[],
            commands: r#"lua = "main.lua""#,
            join: "botyard aos my-bot --load main.lua --connect HOST:PORT",
        },
        Kit::python(kit_files!("python", "", ["main.py", "strategy.py", "websocket_client.py"])),
    ];

    fn briefly(usual: Settings) -> Settings {
        let moment = Span(8 * usual.latency.0);
        Settings { wait: moment, duration: moment, ..usual }
    }

    async fn check(examiner: &impl Examiner<Self>, report: &mut Report) -> anyhow::Result<()> {
        // An opponent that comes close and hits makes a bot show most of its handlers.
        let usual = examiner.settings();
        let spans =
            |latencies: u32| Span((latencies * usual.latency.0).min(Duration::from_hours(24)));
        let settings = Settings { wait: spans(20), duration: spans(600), ..usual };
        let trial = examiner.trial(settings, Some(Level::Greedy)).await?;
        let is_removed = trial.player.status.is_fault();
        let is_lua = !trial.is_on_stdio();
        let broken = (is_lua && is_removed && trial.notes.reply_micros.is_empty()).then(|| {
            trial.failure_to_start("This is a Lua syntax error, or an error outside any handler. Mend the line that is named.")
        });
        if !report.require("loads", broken) {
            return Ok(());
        }
        let name =
            if is_lua { "handles its messages without errors" } else { "answers each message" };
        let answers =
            report.require(name, trial.mishaps().next().map(|entry| diagnose(&trial, entry)));
        if is_removed {
            let cure = "Look for an endless loop, or for data that grows without end.";
            report.require("stays in the match", answers.then(|| trial.failure_to_start(cure)));
            return Ok(());
        }
        let remark = trial
            .notes
            .remark
            .as_deref()
            .map(|remark| (remark.starts_with(referee::WENT_SILENT), format!("it {remark}")));
        let cure = "Its loop has stopped. An error drops all that the handler sent, and may leave a flag such as InAction set. Make sure that every path asks for the state again.";
        if report.urge(
            "keeps playing",
            remark.clone().filter(|it| it.0).map(|it| Finding::new(it.1, cure)),
        ) {
            let cure = "Send PlayerMove with a Direction, or PlayerAttack with AttackEnergy.";
            report.advise("moves or attacks", remark.map(|it| Finding::new(it.1, cure)));
        }
        let lines =
            trial.entries.iter().filter_map(|entry| entry.log.as_deref()).flat_map(str::lines);
        let warning = lines.filter_map(|line| line.strip_prefix(WARNING)).next();
        let cure =
            "Give each message a Target and text for its tags, and send fewer than 100 a second.";
        report.advise(
            "sends messages that arrive",
            warning.map(|warning| Finding::new(warning, cure)),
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

fn diagnose(trial: &Trial, entry: &TranscriptEntry) -> Finding {
    let cure = match (trial.is_on_stdio(), entry.mishap) {
        (false, _) => {
            "This is an error in a handler. Mend the line that is named; all that the handler sent was dropped."
        }
        (true, Some(Mishap::Late)) => {
            "It never answered. Answer every line with one line, which is [] if there is nothing to send."
        }
        (true, _) => {
            r#"Answer every line with a JSON list of messages, such as [{"Target":"game","Action":"GetGameState"}]."#
        }
    };
    trial.stdio_mistake(entry).unwrap_or_else(|| trial.finding(entry, cure))
}
