//! Which entries are one student's, and who has handed in nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use botyard_bots::class::Student;
use botyard_core::text::unique_name;
use itertools::Itertools;

use super::entry::Entry;
use super::matching::{Found, Matching};
use super::names::{Spellings, plain_words, words};
use super::roster::{Roster, RosterRow};

/// A student of the class.
#[derive(Default)]
pub struct Person<'a> {
    pub name: String,
    /// The id that the learning platform knows.
    pub id: Option<String>,
    pub row: Option<&'a RosterRow>,
    /// The indices of the student's entries.
    pub entries: Vec<usize>,
    /// The name of each of those entries' rows, or of the one row of a student who has none.
    pub row_names: Vec<String>,
    /// The entries that may be this student's, but could not be told for certain.
    pub possible_entries: Vec<usize>,
}

/// What makes two entries one student's.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Row(usize),
    Unlisted { name: Vec<String>, id: Option<String> },
}

impl Identity {
    fn of_unlisted(student: &Student) -> Self {
        let mut name = words(&student.name);
        if name.is_empty() {
            name.push(student.name.clone());
        }
        Self::Unlisted { name, id: student.id.clone() }
    }
}

/// Everyone who has an entry or is on the roster, in the order of their names.
pub fn people<'a>(entries: &[Entry], roster: Option<&'a Roster>) -> Vec<Person<'a>> {
    people_of(&Vec::from_iter(entries.iter().map(|entry| &entry.student)), roster)
}

/// The name of each entry's row in the grades.
pub fn row_names(entries: &[Entry], roster: Option<&Roster>) -> Vec<String> {
    let mut names = vec![String::new(); entries.len()];
    for Person { entries, row_names, .. } in people(entries, roster) {
        for (index, name) in entries.into_iter().zip(row_names) {
            names[index] = name;
        }
    }
    names
}

/// The same as [`people`], from the author of each entry.
pub fn people_of<'a>(authors: &[&Student], roster: Option<&'a Roster>) -> Vec<Person<'a>> {
    let students = Vec::from_iter(authors.iter().copied().unique());
    let mut people = BTreeMap::new();
    let mut places = HashMap::new();
    if let Some(roster) = roster {
        let Matching { found, has_platform_ids } = roster.find(&students);
        // A school's own numbers must not get among the platform's.
        let uses_its_ids = has_platform_ids || students.iter().all(|student| student.id.is_none());
        for (index, row) in roster.0.iter().enumerate() {
            people.insert(Identity::Row(index), Person::of_row(row, uses_its_ids));
        }
        places.extend(students.iter().copied().zip(found));
    }
    let with_ids = students.iter().filter(|student| student.id.is_some());
    let with_ids = Vec::from_iter(with_ids.map(|&student| (student, Spellings::of(&student.name))));
    for (index, &student) in authors.iter().enumerate() {
        let mut identity = Identity::of_unlisted(as_on_the_platform(student, &with_ids));
        match places.get(student) {
            Some(&Found::Row(row)) => identity = Identity::Row(row),
            Some(Found::Unsure(rows)) => {
                for &row in rows {
                    people.entry(Identity::Row(row)).or_default().possible_entries.push(index);
                }
            }
            None => {}
        }
        people.entry(identity).or_default().add(index, student);
    }
    let mut people = Vec::from_iter(people.into_values());
    people.sort_by_cached_key(|person| (plain_words(&person.name), person.id.clone()));
    name_rows(&mut people);
    people
}

/// A student without an id is the one student with an id who has that name, if there is just one.
fn as_on_the_platform<'a>(
    student: &'a Student,
    with_ids: &[(&'a Student, Spellings)],
) -> &'a Student {
    if student.id.is_some() {
        return student;
    }
    let name = Spellings::of(&student.name);
    let alike = with_ids.iter().filter(|(other, spellings)| {
        spellings.is_like(&name) || other.id.as_ref() == Some(&student.name)
    });
    alike.exactly_one().map_or(student, |&(other, _)| other)
}

/// Gives each row a name that no other has. Namesakes are told apart by their ids.
fn name_rows(people: &mut [Person]) {
    let namesakes = people.iter().counts_by(|person| person.name.to_lowercase());
    let mut taken = HashSet::new();
    for person in people {
        let mut name = person.name.clone();
        if let Some(id) = &person.id
            && namesakes[&name.to_lowercase()] > 1
        {
            name += &format!(" ({id})");
        }
        for _ in 0..person.entries.len().max(1) {
            let row_name = unique_name(&name, |name| taken.contains(name));
            taken.insert(row_name.clone());
            person.row_names.push(row_name);
        }
    }
}

impl<'a> Person<'a> {
    fn of_row(row: &'a RosterRow, uses_its_ids: bool) -> Self {
        let mut person = Self { row: Some(row), ..Self::default() };
        person.name = row.label().cloned().unwrap_or_default();
        if uses_its_ids {
            person.id = row.ids.first().map(|id| without_participant(id).to_owned());
        }
        person
    }

    fn add(&mut self, entry: usize, student: &Student) {
        if self.entries.is_empty() && self.row.is_none_or(|row| row.name.is_none()) {
            self.name.clone_from(&student.name);
        }
        if student.id.is_some() {
            self.id.clone_from(&student.id);
        }
        self.entries.push(entry);
    }
}

/// Moodle's worksheet has `Participant 1234` where its files' names have `1234`.
fn without_participant(id: &str) -> &str {
    let number = id.strip_prefix("Participant ").or(id.strip_prefix("Teilnehmer/in"));
    number.unwrap_or(id).trim()
}
