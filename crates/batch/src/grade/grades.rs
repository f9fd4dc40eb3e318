//! The grades of a class, as they follow from the entries and the matches.

use std::collections::{HashMap, HashSet};

use botyard_bots::archive::name_for_windows;
use botyard_core::Seed;
use botyard_core::text::{counted, unique_name};
use botyard_stats::PassMark;
use itertools::Itertools;
use serde::Serialize;

use super::folder::FEEDBACK_FOLDER;
use super::level::{Level, Matches};
use super::manifest::{GradingManifest, Terms};
use super::opponents::Opponent;
use super::people::{people, people_of};
use super::student_grade::{Status, StudentGrade, rows_of};

/// Most systems allow 255 bytes for a file's name.
const MAX_PAGE_NAME_BYTES: usize = 200;

/// The grades of a class. Its JSON is the command's.
#[derive(Serialize)]
pub struct Grades<'a> {
    pub game: &'a str,
    pub seed: Seed,
    #[serde(flatten)]
    pub mark: PassMark,
    /// The opponents' names.
    pub against: Vec<&'a str>,
    pub students: Vec<StudentGrade<'a>>,
    #[serde(skip)]
    pub opponents: &'a [Opponent],
    #[serde(skip)]
    pub has_roster: bool,
    #[serde(skip)]
    pub terms: &'a Terms,
}

impl<'a> Grades<'a> {
    pub(super) fn of(
        manifest: &'a GradingManifest,
        opponents: &'a [Opponent],
        matches: &'a Matches,
    ) -> Self {
        let roster = manifest.roster.as_ref();
        let left_out = manifest.set_aside.iter().filter(|aside| aside.without.is_some());
        let mut left_out = people_of(&Vec::from_iter(left_out.map(|aside| &aside.student)), roster);
        left_out.retain(|person| !person.entries.is_empty());

        let mut students = Vec::new();
        for (number, person) in people(&manifest.entries, roster).iter().enumerate() {
            let is_left_out = left_out.iter().any(|other| other.row == person.row);
            let rows = rows_of(person, is_left_out, manifest);
            for (mut row, name) in rows.into_iter().zip(&person.row_names) {
                row.name.clone_from(name);
                row.person = number;
                row.grade(opponents, matches, manifest.mark);
                students.push(row);
            }
        }
        name_pages(&mut students);
        find_same_code(&mut students);
        Self {
            game: &manifest.terms.game,
            seed: manifest.terms.seed,
            mark: manifest.mark,
            against: opponents.iter().map(|opponent| opponent.name.as_str()).collect(),
            students,
            opponents,
            has_roster: roster.is_some(),
            terms: &manifest.terms,
        }
    }

    pub fn count(&self, status: Status) -> usize {
        self.students.iter().filter(|student| student.status == status).count()
    }

    /// A student with two submissions counts once.
    pub fn count_students(&self) -> usize {
        self.students.iter().unique_by(|student| student.person).count()
    }

    /// What the teacher should see to before handing out the grades, in sentences.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let twice = self.students.iter().filter(|student| !student.other_submissions.is_empty());
        for student in twice.unique_by(|student| student.person) {
            warnings.push(format!(
                "{} has {} different submissions, and each has a row. Give --without the name \
                 of the row that is not to count.",
                student.name,
                student.other_submissions.len() + 1
            ));
        }
        let unlisted = self.students.iter().filter(|student| student.on_roster == Some(false));
        let unlisted = unlisted.count();
        if unlisted > 0 && self.count(Status::Missing) > 0 {
            warnings.push(format!(
                "The roster has nobody for {}. Make sure that no student who is listed as missing \
                 has handed in under another name.",
                counted(unlisted, "submission")
            ));
        }
        for (index, opponent) in self.against.iter().enumerate() {
            let levels = self.students.iter().filter_map(|student| student.levels.get(index));
            let removals: usize = levels.map(Level::removals_of_the_opponent).sum();
            if removals > 0 {
                warnings.push(format!(
                    "The opponent {opponent} was removed for a fault in {removals} of the matches \
                     that count, which makes its level easier."
                ));
            }
        }
        warnings
    }

    /// The number of students who have passed the level of this opponent.
    pub fn count_passed(&self, opponent: &str) -> usize {
        let passed = self.students.iter().filter(|student| student.passed.contains(&opponent));
        passed.unique_by(|student| student.person).count()
    }
}

/// Gives each submission a page whose name no other has on any system.
fn name_pages(students: &mut [StudentGrade]) {
    let mut pages = HashSet::new();
    for student in students {
        if student.entry.is_some() {
            let start = &student.name[..student.name.floor_char_boundary(MAX_PAGE_NAME_BYTES)];
            // A name that starts with a dot would hide the file.
            let page = name_for_windows(start.trim_matches('.'));
            let page = if page.is_empty() { "_" } else { &page };
            let page = unique_name(page, |page| pages.contains(&page.to_lowercase()));
            pages.insert(page.to_lowercase());
            student.feedback = Some(format!("{FEEDBACK_FOLDER}/{page}.html"));
        }
    }
}

fn find_same_code<'a>(students: &mut [StudentGrade<'a>]) {
    let code_of =
        |student: &StudentGrade<'a>| Some(&student.entry?.code).filter(|code| !code.is_empty());
    let mut by_code: HashMap<_, Vec<(usize, String)>> = HashMap::new();
    for student in &*students {
        if let Some(code) = code_of(student) {
            by_code.entry(code).or_default().push((student.person, student.name.clone()));
        }
    }
    for student in students {
        let Some(code) = code_of(student) else { continue };
        let others = by_code[code].iter().filter(|(person, _)| *person != student.person);
        student.same_as = others.map(|(_, name)| name.clone()).collect();
    }
}
