//! The mistakes that hives make, and feeding one a recorded match.

use botyard_core::Status;
use botyard_core::replay::Mishap;
use botyard_referee::{
    Coaching, Examiner, Finding, Kit, Prompter, Report, Seat, TranscriptEntry, Trial, program_kits,
};

use crate::{Ants, Settings, World, referee};

const REGISTRATION: &str = r#"{"action":"register","type":"hive","ip":"127.0.0.1","port":N}"#;
/// Enough for a request of several reads of 4,096 bytes.
const MANY_ANTS: u32 = 60;

impl Coaching for Ants {
    const KITS: &[Kit] = program_kits!("Hive.java");

    fn briefly(usual: Settings) -> Settings {
        Settings { rounds: 5, ..usual }
    }

    async fn check(examiner: &impl Examiner<Self>, report: &mut Report) -> anyhow::Result<()> {
        let usual = examiner.settings();
        let with = |start_ants: u32, rounds| Settings {
            rounds,
            start_ants,
            max_ants: start_ants.max(15),
            ..usual.clone()
        };
        let trial = examiner.trial(with(2, 30), None).await?;
        if !report.require("starts and registers", start(&trial)) {
            return Ok(());
        }
        let registers = trial.notes.registrations > 0;
        if registers {
            let twice = format!("it registered {} times", trial.notes.registrations);
            let cure = "Register once, at the start. A second registration can take a second seat.";
            report.urge(
                "registers once",
                (trial.notes.registrations > 1).then(|| Finding::new(twice, cure)),
            );
        }
        let first =
            trial.mishaps().next().map(|entry| (entry.step == Some(1), diagnose(&trial, entry)));
        if !report.require(
            "answers a round",
            first.clone().filter(|(is_first, _)| *is_first).map(|it| it.1),
        ) || !report.require("answers round after round", first.map(|it| it.1))
        {
            return Ok(());
        }
        let more = examiner.trial(with(5, 2), None).await?;
        let miscounts = more.mishaps().next().map(|entry| diagnose(&more, entry));
        let counts = report.require("sends one move for each ant", miscounts);
        let stays = |cure| Finding::new("it was still running after two seconds", cure);
        report.urge(
            "exits on quit",
            trial.notes.lingered.then(|| stays(r#"Exit on {"action":"quit"}: the match is over."#)),
        );
        if registers {
            let lingered = examiner.turn_away().await?.notes.lingered;
            report.urge(
                "exits on ERROR",
                lingered.then(|| {
                    stays("Read the answer to the registration, and exit if it is ERROR.")
                }),
            );
        }
        if counts {
            let crowd = examiner.trial(with(MANY_ANTS, 2), None).await?;
            let cure = "It seems to read only the first 4,096 bytes or so. Usual matches stay below that; for more than 15 ants, read until the message is whole.";
            report.advise(
                "reads long requests",
                crowd.mishaps().next().map(|entry| crowd.finding(entry, cure)),
            );
        }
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

fn start(trial: &Trial) -> Option<Finding> {
    let cure = match trial.player.status {
        _ if trial.notes.transport.is_some() => return None,
        Status::Invalid => format!(
            "The registration has a wrong address or field name. It must be {REGISTRATION}."
        ),
        Status::Timeout => format!(
            "Send {REGISTRATION} to the address in BOTYARD_DISCOVERY. A bot that talks on stdin and stdout is named as stdio:COMMAND."
        ),
        _ => "It ended before it had registered. Its output should say why.".to_owned(),
    };
    Some(trial.failure_to_start(&cure))
}

fn diagnose(trial: &Trial, entry: &TranscriptEntry) -> Finding {
    let is_list =
        entry.reply.as_ref().and_then(|reply| serde_json::from_str::<Vec<String>>(reply).ok());
    let count =
        entry.request.as_ref().and_then(|it| serde_json::from_str::<serde_json::Value>(it).ok());
    let is_miscount =
        is_list.zip(count).is_some_and(|(moves, request)| request["count"] != moves.len());
    let cure = match (entry.mishap, entry.step) {
        _ if is_miscount => {
            "Send as many moves as `count` says, one for each ant. The number changes as ants hatch and die."
        }
        (Some(Mishap::Refused), _) => {
            r#"The answer is a JSON list with one move for each ant, such as ["N","SE","H"], in the dialect that it registered in."#
        }
        (Some(Mishap::Unreachable), Some(1)) => {
            "It registered a wrong address: nothing listens there. Register the port that it listens on, such as BOTYARD_PORT."
        }
        (_, Some(2)) if !trial.is_on_stdio() => {
            "It seems to accept only one connection. Each round comes on a new one, so accept in a loop."
        }
        (Some(Mishap::Late), Some(1)) => {
            "It never answered. Send the moves on the same connection, and do not wait for the referee to close it first."
        }
        (Some(Mishap::Late), _) => "It was too slow. Each answer must come within `timeout`.",
        _ => {
            "It never answered this request, which mostly means an error in its code. Its output should say why."
        }
    };
    trial.stdio_mistake(entry).unwrap_or_else(|| trial.finding(entry, cure))
}
