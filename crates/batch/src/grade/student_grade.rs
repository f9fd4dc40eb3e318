//! One row of the grades.

use std::fmt;

use botyard_stats::PassMark;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};

use super::entry::Entry;
use super::level::{Level, Matches, Pairing, totals_of};
use super::manifest::GradingManifest;
use super::notes::{Note, main_problem};
use super::opponents::Opponent;
use super::people::Person;
use crate::tournament::EntrantTotals;

const NOT_NAMED: &str =
    "it needs a check or more matches, as after a change of opponent; name its files again";

/// One submission with its result, or one student who has none.
#[derive(Default, Serialize)]
pub struct StudentGrade<'a> {
    /// A name that no other row has.
    pub name: String,
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_id: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<&'a String>,
    pub submission: Option<&'a str>,
    pub status: Status,
    pub problem: Option<String>,
    /// The share of the points against each opponent, by its name.
    pub percent: Map<String, Value>,
    pub passed: Vec<&'a str>,
    pub close: Vec<&'a str>,
    /// The other students whose source code is the same.
    pub same_as: Vec<String>,
    pub starter_kit: bool,
    pub late: bool,
    /// The paths of the student's other submissions, each of which has a row too.
    pub other_submissions: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_roster: Option<bool>,
    /// The path of the student's page within the folder.
    pub feedback: Option<String>,
    #[serde(skip)]
    pub entry: Option<&'a Entry>,
    /// The result against each opponent. It is empty unless the student is graded.
    #[serde(skip)]
    pub levels: Vec<Level<'a>>,
    /// What is counted over all those levels.
    #[serde(skip)]
    pub totals: EntrantTotals,
    /// A number that a student's rows share.
    #[serde(skip)]
    pub(super) person: usize,
}

/// How far a student has got.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    /// The submission holds no bot, or its bot does not build, start or answer.
    CannotPlay,
    /// The roster has the student, who has handed in nothing.
    #[default]
    Missing,
    /// There is no grade yet, by no fault of the student.
    Pending,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A row for each of a student's submissions, or one that says that there is none.
pub fn rows_of<'a>(
    person: &Person<'a>,
    is_left_out: bool,
    manifest: &'a GradingManifest,
) -> Vec<StudentGrade<'a>> {
    let path_of = |&index: &usize| manifest.entries[index].path.as_str();
    let blank = || StudentGrade {
        id: person.id.clone(),
        roster_id: person.row.and_then(|row| row.ids.first()),
        email: person.row.and_then(|row| row.email.as_ref()),
        on_roster: manifest.roster.as_ref().map(|_| person.row.is_some()),
        ..StudentGrade::default()
    };
    if person.entries.is_empty() {
        let problem = if is_left_out { "left out with --without" } else { "handed in nothing" };
        let mut row = StudentGrade { problem: Some(problem.to_owned()), ..blank() };
        if !person.possible_entries.is_empty() {
            let paths = person.possible_entries.iter().map(path_of).join(" or ");
            row.status = Status::Pending;
            row.problem = Some(format!(
                "{paths} may be this student's. If so, rename it to the id, the login or the whole \
                 name that the roster has. A roster with the platform's ids tells namesakes apart"
            ));
        }
        return vec![row];
    }
    let row_of = |own: &usize| {
        let entry = &manifest.entries[*own];
        let others = person.entries.iter().filter(|&other| other != own);
        StudentGrade {
            submission: Some(&entry.path),
            starter_kit: entry.is_starter_kit,
            late: entry.is_late,
            other_submissions: others.map(path_of).collect(),
            entry: Some(entry),
            ..blank()
        }
    };
    person.entries.iter().map(row_of).collect()
}

impl<'a> StudentGrade<'a> {
    pub(super) fn grade(
        &mut self,
        opponents: &'a [Opponent],
        matches: &'a Matches,
        mark: PassMark,
    ) {
        let Some(entry) = self.entry else { return };
        if let Some(failure) = entry.review.as_ref().and_then(|review| review.failure.as_ref()) {
            self.status = Status::CannotPlay;
            self.problem = Some(failure.clone());
            return;
        }
        let level_against = |opponent: &Opponent| {
            let submission = entry.playing_hash()?.clone();
            matches.level(&Pairing { submission, opponent: opponent.hash.clone() }, mark).ok()
        };
        let Some(levels) = opponents.iter().map(level_against).collect() else {
            self.status = Status::Pending;
            let cause = entry.machine_fault.as_deref().unwrap_or(NOT_NAMED);
            self.problem = Some(format!("not graded yet: {cause}"));
            return;
        };
        self.status = Status::Graded;
        self.levels = levels;
        for (opponent, level) in opponents.iter().zip(&self.levels) {
            self.percent.insert(opponent.name.clone(), level.percent().into());
            self.passed.extend(level.is_passed.then_some(opponent.name.as_str()));
            self.close.extend(level.is_close.then_some(opponent.name.as_str()));
        }
        self.totals = totals_of(self.levels.iter().flat_map(|level| &level.matches));
        self.problem = main_problem(&self.totals);
    }

    /// The facts that a teacher should know beside the result.
    pub fn notes(&self) -> Vec<Note<'_>> {
        let notes = [
            (Note::OtherSubmissions(&self.other_submissions), !self.other_submissions.is_empty()),
            (Note::NotOnRoster, self.on_roster == Some(false)),
            (Note::Late, self.late),
            (Note::StarterKit, self.starter_kit),
            (Note::SameCode(&self.same_as), !self.same_as.is_empty()),
        ];
        notes.into_iter().filter(|&(_, holds)| holds).map(|(note, _)| note).collect()
    }
}
