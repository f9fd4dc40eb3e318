//! `botyard grade`: who has reached which level, with a page for each student.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use botyard_batch::BatchError;
use botyard_batch::grade::{
    Event, FEEDBACK_FOLDER, Grades, Grading, MANIFEST, OVERVIEW, OpenGrading, Roster, Status,
    StudentGrade, stored_roster, summary_of,
};
use botyard_bots::Sandboxed;
use botyard_bots::class::{ClassSearch, gather};
use botyard_core::text::{counted, printable};
use botyard_core::{InputError, Seed, lock};
use botyard_referee::{Game, StopToken};
use botyard_web::{GradingPages, PagesError};
use clap::value_parser;

use crate::output::{print, print_json, table};
use crate::progress::{Progress, with_status};
use crate::registry::game_parser;
use crate::series_flags::SeriesFlags;
use crate::signals::stop_on_signal;

/// The arguments of `botyard grade`.
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: &'static Game,
    /// A student's zip file, folder or source file, or one zip file or folder that holds the class
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<String>,
    /// Where the grades and the pages go. A later run adds to them, and plays only what is new
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A CSV file with the students' names, which also shows who has handed in nothing
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// An opponent, which sets one level; repeatable [default: random, greedy and champion]
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,
    /// The share of the points that passes a level [default: 50]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    pass: Option<f64>,
    /// Maps against each opponent; each is played from every seat [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1000))]
    games: Option<u64>,
    /// The most maps for a result that is near the mark [default: 16 times --games]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=16_000))]
    max_games: Option<u64>,
    /// Your own starter kit, so that submissions that are still this kit are pointed out
    #[arg(long, value_name = "BOT")]
    starter_kit: Option<String>,
    /// Leave out a submission from now on, by its row's name or its path; repeatable
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Build and check again the submissions that could not play in an earlier run
    #[arg(long, requires = "submissions")]
    recheck: bool,
    #[command(flatten)]
    pub flags: SeriesFlags,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(percent) if percent > 0.0 && percent < 1.0 => Err("write 60 for 60%, and not 0.6"),
        Ok(percent) if (0.0..=100.0).contains(&percent) => Ok(percent),
        _ => Err("it must be a number from 0 to 100"),
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let grading = plan(&args)?;
    let stop = stop_on_signal()?;
    let opened = grading.open(&args.flags.resources, &stop);
    let with_cure = |error| args.flags.offer_no_sandbox(&error).unwrap_or_else(|| error.into());
    let mut grading = opened.map_err(with_cure)?;

    let played = review(&mut grading, &args).map(|()| play(&mut grading));
    let played = match played {
        Err(error) | Ok(Err(error @ (BatchError::Interrupted | BatchError::Game(_)))) => {
            if matches!(error, BatchError::Interrupted) {
                tracing::info!("the same command goes on from here");
            }
            return Err(error.into());
        }
        // After a fault of this machine, the other students still get their grades.
        Ok(played) => played,
    };
    let saved = grading.write_grades();
    let grades = grading.grades();
    let pages = write_pages(&grades, &args, &stop);
    if args.flags.json {
        print_json(&grades)?;
    } else {
        print(to_text(&grades))?;
    }
    for warning in grades.warnings() {
        tracing::warn!("{}", printable(&warning));
    }
    played?;
    saved?;
    pages?;
    say_where(&args.out);
    match grades.count(Status::Pending) {
        0 => Ok(()),
        pending => anyhow::bail!(
            "there is no grade yet for {}, by no fault of theirs; each one's problem says why",
            counted(pending, "student")
        ),
    }
}

fn plan(args: &Args) -> anyhow::Result<Grading> {
    let seats = args.game.info.usual_players().max(2);
    let (spec, options) = args.flags.resolve(args.game, seats, Sandboxed::Folders)?;
    let roster = match &args.roster {
        Some(path) => Some(Roster::read(path)?),
        None => stored_roster(&args.out)?,
    };
    let name_test = roster.as_ref().map(Roster::name_test);
    let own_files = args.roster.iter().chain([&args.out]);
    let search = ClassSearch {
        game: args.game,
        own_files: own_files.filter_map(|path| path.canonicalize().ok()).collect(),
        run: options.run.as_ref(),
        is_listed: &|name| name_test.as_ref().is_some_and(|is_listed| is_listed(name)),
    };
    let submissions = gather(&args.submissions, &search)?;
    let only_changes_earlier = args.submissions.is_empty() && args.out.join(MANIFEST).exists();
    if submissions.is_empty() && !only_changes_earlier {
        return Err(InputError::new("there is no submission to grade").into());
    }
    Ok(Grading {
        spec,
        seats,
        options,
        submissions,
        out: args.out.clone(),
        seed: args.flags.seed.map(Seed),
        against: args.against.clone(),
        pass_percent: args.pass,
        first_maps: args.games,
        most_maps: args.max_games,
        roster,
        starter_kit: args.starter_kit.clone(),
    })
}

fn review(grading: &mut OpenGrading, args: &Args) -> Result<(), BatchError> {
    let status = Mutex::new("building and checking the submissions".to_owned());
    let count = |done, all| *lock(&status) = format!("{done} of {all} built and checked");
    with_status(|| lock(&status).clone(), || grading.review(&args.without, args.recheck, &count))
}

fn play(grading: &mut OpenGrading) -> Result<(), BatchError> {
    let mut progress = None;
    grading.play(|event| match event {
        Event::Round { number, matches } => {
            progress = None;
            let purpose = if number > 1 { " more, for the results that are close" } else { "" };
            tracing::info!("playing {matches} matches{purpose}");
            progress = Some(Progress::counting(0, matches));
        }
        Event::Played => {
            if let Some(progress) = &mut progress {
                progress.count_match();
            }
        }
    })
}

fn write_pages(grades: &Grades, args: &Args, stop: &StopToken) -> Result<(), BatchError> {
    let pages = GradingPages { grades, game: args.game, folder: &args.out, stop };
    let write = || pages.write(args.flags.resources.cores());
    with_status(|| "writing the students' pages".to_owned(), write).map_err(|error| match error {
        PagesError::Input(error) => error.into(),
        PagesError::Write(error) => error.into(),
        PagesError::Stopped => BatchError::Interrupted,
    })
}

fn say_where(out: &Path) {
    let path = |name: &str| printable(&out.join(name).to_string_lossy()).into_owned();
    tracing::info!("the class at a glance: {}", path(OVERVIEW));
    tracing::info!("the grades for a spreadsheet: {}", path("grades.csv"));
    tracing::info!("a page for each student: {}", path(FEEDBACK_FOLDER));
}

fn to_text(grades: &Grades) -> String {
    let mark = grades.mark.percent;
    let mut text = format!("{}, seed {}, {mark}% of the points pass", grades.game, grades.seed.0);
    let header = ["name"].into_iter().chain(grades.against.iter().copied());
    text += "\n\n";
    text += &table(header, grades.students.iter().map(|student| to_cells(student, grades)));
    text += "\n";
    for opponent in &grades.against {
        let passed = grades.count_passed(opponent);
        let all = grades.count_students();
        text += &format!("\n{passed} of {all} passed {}", printable(opponent));
    }
    let problem = |student: &StudentGrade| Some(summary_of(student.problem.as_ref()?));
    let notes = |student: &StudentGrade| {
        let notes = Vec::from_iter(student.notes().iter().map(ToString::to_string));
        (!notes.is_empty()).then(|| notes.join("; "))
    };
    text + &list("Problems", grades, problem) + &list("Notes", grades, notes)
}

fn to_cells(student: &StudentGrade, grades: &Grades) -> Vec<String> {
    let mut cells = vec![student.name.clone()];
    for level in &student.levels {
        let outcome = if level.is_passed { "passed" } else { "failed" };
        let close = if level.is_close { ", close" } else { "" };
        cells.push(format!("{outcome} {}%{close}", level.percent()));
    }
    cells.resize(1 + grades.against.len(), "-".to_owned());
    cells
}

/// A line for each student of whom there is something to say, or nothing at all.
fn list(title: &str, grades: &Grades, say: impl Fn(&StudentGrade) -> Option<String>) -> String {
    let line = |student: &StudentGrade| {
        Some(format!("\n  {}: {}", student.name, printable(&say(student)?)))
    };
    let lines = String::from_iter(grades.students.iter().filter_map(line));
    if lines.is_empty() { lines } else { format!("\n\n{title}:{lines}") }
}
