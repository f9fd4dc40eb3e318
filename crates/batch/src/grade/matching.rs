//! Finding each submission's student on a roster. Where that is in doubt, it finds nobody.

use std::collections::HashMap;
use std::iter::repeat;

use botyard_bots::class::Student;
use itertools::Itertools;

use super::names::{Spellings, plain_words};
use super::roster::{Roster, RosterRow};

/// A shorter id or login in a file's name may be there by chance.
const MIN_KEY_CHARS_IN_A_NAME: usize = 4;
/// Two systems do not give an id of this length to different students by chance.
const MIN_TELLING_ID_CHARS: usize = 5;

/// Why a student is taken for a row, the best reason first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    SameFirstId,
    SameId,
    SameName,
    SameNameSpeltOtherwise,
    HasTheKeyAndTheName,
    /// One row's key and another row's name in one file's name leave it in doubt.
    HasTheKeyOrTheName,
    IsPartOfTheName,
    /// It has the row's id under another name, or a word of its name. That settles nothing.
    Faint,
}

/// What the roster has for one student.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    Row(usize),
    /// The student may be any of these rows, of which there may be none.
    Unsure(Vec<usize>),
}

/// Each student's place on a roster.
pub struct Matching {
    pub found: Vec<Found>,
    /// Whether the roster's ids are those of the platform.
    pub has_platform_ids: bool,
}

/// A row or a student, as it is compared.
struct Person {
    name: Spellings,
    /// Its ids and logins, as plain words.
    keys: Vec<Vec<String>>,
    /// Those of a row's first id, which is the platform's if any is.
    first_keys: Vec<Vec<String>>,
}

impl Person {
    fn of_row(row: &RosterRow) -> Self {
        let mailbox = row.email.iter().filter_map(|email| email.split('@').next());
        let ids = row.ids.iter().flat_map(|id| keys_of_id(id));
        let logins = row.logins.iter().map(String::as_str).chain(mailbox).map(key_of);
        Self {
            name: Spellings::of(row.name.as_deref().unwrap_or_default()),
            keys: ids.chain(logins).filter(|key| !key.is_empty()).collect(),
            first_keys: row.ids.iter().take(1).flat_map(|id| keys_of_id(id)).collect(),
        }
    }

    fn of_student(student: &Student) -> Self {
        let keys = student.id.iter().map(|id| key_of(id)).collect();
        Self { name: Spellings::of(&student.name), keys, first_keys: Vec::new() }
    }

    /// The texts of which two people share one if they have the same id or name.
    fn terms(&self) -> impl Iterator<Item = String> {
        let keys = self.keys.iter().filter(|key| !key.is_empty());
        self.name.terms().chain(keys.map(|key| key.concat()))
    }

    /// Whether it has one of these keys of the row, and a name that does not speak against that.
    fn has_id_among(&self, keys: &[Vec<String>], row: &Self) -> bool {
        let is_login = |key: &Vec<String>| key == self.name.words();
        let may_be_the_same =
            || row.name.words().is_empty() || self.name.shares_a_word_with(&row.name);
        self.keys.iter().any(|key| keys.contains(key) && (is_login(key) || may_be_the_same()))
    }

    /// The two names may be in different scripts.
    fn has_long_id_of(&self, row: &Self) -> bool {
        self.keys
            .iter()
            .any(|key| row.keys.contains(key) && key.concat().len() >= MIN_TELLING_ID_CHARS)
    }

    fn is_faintly_like(&self, row: &Self) -> bool {
        if !self.keys.is_empty() {
            return self.keys.iter().any(|key| row.keys.contains(key));
        }
        let mut words = self.name.words().iter();
        words.any(|word| word.len() > 2 && row.name.words().contains(word))
            || self.may_be_short_for(row)
    }

    /// Whether each of its words is the start of one of the row's, as `Ann` is of `Anna Fox`.
    fn may_be_short_for(&self, row: &Self) -> bool {
        let is_a_start =
            |word: &String| row.name.words().iter().any(|whole| whole.starts_with(word));
        !self.name.words().is_empty() && self.name.words().iter().all(is_a_start)
    }

    fn has_key_in_its_name(&self, row: &Self) -> bool {
        let words = self.name.words();
        let is_in_name = |key: &Vec<String>| {
            let is_long = key.iter().map(String::len).sum::<usize>() >= MIN_KEY_CHARS_IN_A_NAME;
            key == words || is_long && words.windows(key.len()).any(|part| part == key)
        };
        row.keys.iter().any(is_in_name)
    }

    fn likeness_to(&self, row: &Self) -> Option<Likeness> {
        let has_key = self.has_key_in_its_name(row) || self.has_long_id_of(row);
        let has_name = row.name.words().len() > 1 && self.name.includes(&row.name);
        let reasons = [
            (Likeness::SameFirstId, self.has_id_among(&row.first_keys, row)),
            (Likeness::SameId, self.has_id_among(&row.keys, row)),
            (Likeness::SameName, self.name.is_exactly(&row.name)),
            (Likeness::SameNameSpeltOtherwise, self.name.is_like(&row.name)),
            (Likeness::HasTheKeyAndTheName, has_key && has_name),
            (Likeness::HasTheKeyOrTheName, has_key || has_name),
            (Likeness::IsPartOfTheName, row.name.includes(&self.name)),
            (Likeness::Faint, self.is_faintly_like(row)),
        ];
        reasons.into_iter().find(|&(_, holds)| holds).map(|(likeness, _)| likeness)
    }
}

/// Moodle's worksheet has `Participant 1234`, of which the number is a key too.
fn keys_of_id(id: &str) -> [Vec<String>; 2] {
    [id, id.trim_start_matches(|letter: char| !letter.is_numeric())].map(key_of)
}

/// A spreadsheet drops the zeros in front of a number.
fn key_of(id: &str) -> Vec<String> {
    plain_words(id.trim_start_matches('0'))
}

/// The rows that a student is most like.
struct Claim {
    likeness: Likeness,
    rows: Vec<usize>,
}

/// A roster's rows, ready to be searched.
struct Rows {
    all: Vec<Person>,
    /// The rows that have each id, login and spelling of a name.
    by_term: HashMap<String, Vec<usize>>,
}

impl Rows {
    fn of(roster: &Roster) -> Self {
        let all = Vec::from_iter(roster.0.iter().map(Person::of_row));
        let terms = all.iter().enumerate().flat_map(|(index, row)| row.terms().zip(repeat(index)));
        Self { by_term: terms.into_group_map(), all }
    }

    /// Only a student who has neither a row's id nor its name is compared with all rows.
    fn claim_of(&self, student: &Person) -> Option<Claim> {
        let likely = student.terms().filter_map(|term| self.by_term.get(&term)).flatten();
        let claim = self.best_among(student, likely.copied());
        if claim.as_ref().is_some_and(|claim| claim.likeness <= Likeness::SameNameSpeltOtherwise) {
            return claim;
        }
        self.best_among(student, 0..self.all.len())
    }

    fn best_among(&self, student: &Person, rows: impl Iterator<Item = usize>) -> Option<Claim> {
        let alike = rows.filter_map(|row| Some((student.likeness_to(&self.all[row])?, row)));
        let best = alike.min_set_by_key(|&(likeness, _)| likeness);
        let &(likeness, _) = best.first()?;
        let mut claimed = Vec::from_iter(best.iter().map(|&(_, row)| row));
        if likeness == Likeness::IsPartOfTheName {
            claimed.extend(self.all.iter().positions(|row| student.may_be_short_for(row)));
        }
        Some(Claim { likeness, rows: claimed.into_iter().sorted().dedup().collect() })
    }
}

impl Roster {
    /// Gives a test for whether a file's name is just a student's name, id or login.
    pub fn name_test(&self) -> impl Fn(&str) -> bool + use<> {
        let by_term = Rows::of(self).by_term;
        move |name| Spellings::of(name).terms().any(|term| by_term.contains_key(&term))
    }

    /// `students` has nobody twice.
    pub(super) fn find(&self, students: &[&Student]) -> Matching {
        let rows = Rows::of(self);
        let claim_of = |student: &&Student| rows.claim_of(&Person::of_student(student));
        let claims = Vec::from_iter(students.iter().map(claim_of));
        let with_ids = students.iter().zip(&claims);
        let with_ids = Vec::from_iter(
            with_ids.filter_map(|(student, claim)| student.id.as_ref().zip(claim.as_ref())),
        );
        let by_id = with_ids.iter().filter(|(_, claim)| claim.likeness == Likeness::SameFirstId);
        let has_platform_ids = 2 * by_id.count() > with_ids.len();
        let by_rows = with_ids.iter().into_group_map_by(|(_, claim)| &claim.rows);

        let found = students.iter().zip(&claims).map(|(student, claim)| {
            let Some(claim) = claim else { return Found::Unsure(Vec::new()) };
            // Two ids are two people, however alike their names are.
            let has_rival = student.id.as_ref().is_some_and(|id| {
                let mut others = by_rows[&claim.rows].iter().filter(|(other, _)| *other != id);
                others.any(|(_, other)| other.likeness <= claim.likeness)
            });
            match claim.rows[..] {
                [row] if claim.likeness < Likeness::Faint && !has_rival => Found::Row(row),
                _ => Found::Unsure(claim.rows.clone()),
            }
        });
        Matching { found: found.collect(), has_platform_ids }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROSTER: &str = "name,id,username\n\
        \"Müller, Anna\",Participant 11,amuel\n\
        Sean O'Brien,12,seano\n\
        Li Wei,13,\n\
        Li Wei,14,\n\
        Anna von Berg,987654,octo-cat\n";

    fn find(students: &[(&str, Option<&str>)]) -> Vec<Found> {
        let student = |&(name, id): &(&str, Option<&str>)| Student {
            name: name.to_owned(),
            id: id.map(str::to_owned),
        };
        let students = Vec::from_iter(students.iter().map(student));
        Roster::parse(ROSTER).unwrap().find(&Vec::from_iter(&students)).found
    }

    #[test]
    fn a_student_is_found_under_each_platforms_spelling() {
        let cases = [
            ("Anna Müller", Some("500"), 0),
            ("mülleranna", Some("500"), 0),
            ("Anna Schmidt", Some("11"), 0),
            ("hw3_mueller_anna_final", None, 0),
            ("amuel", None, 0),
            ("OBrien Sean", Some("11"), 1),
            ("sean", None, 1),
            ("Li Wei", Some("14"), 3),
            ("vonberganna", Some("500"), 4),
            ("octo-cat", Some("octo-cat"), 4),
            ("ants-987654", None, 4),
            ("Анна Берг", Some("987654"), 4),
            ("sean_2026_12_18", None, 1),
        ];
        for (name, id, row) in cases {
            assert_eq!(find(&[(name, id)]), [Found::Row(row)], "{name}");
        }
    }

    #[test]
    fn a_first_name_that_may_be_short_for_another_settles_nothing() {
        let roster = Roster::parse("name\nJo Ann Wu\nAnna Fox\nŁukasz Wójcik").unwrap();
        let students = ["Ann", "Lukasz Wojcik"].map(|name| Student { name: name.into(), id: None });
        let found = roster.find(&Vec::from_iter(&students)).found;
        assert_eq!(found, [Found::Unsure(vec![0, 1]), Found::Row(2)]);
    }

    #[test]
    fn the_platforms_id_goes_before_the_schools() {
        let roster =
            Roster::parse("Student,SIS User ID,ID\nLi Wei,207,206\nLi Wei,208,207").unwrap();
        let student = Student { name: "liwei".to_owned(), id: Some("207".to_owned()) };
        assert_eq!(roster.find(&[&student]).found, [Found::Row(1)]);
    }

    #[test]
    fn nobody_gets_anothers_grade_by_a_guess() {
        assert_eq!(find(&[("anna", None)]), [Found::Unsure(vec![0, 4])]);
        assert_eq!(find(&[("Li Wei", Some("500"))]), [Found::Unsure(vec![2, 3])]);
        assert_eq!(find(&[("Tom Ray", Some("12"))]), [Found::Unsure(vec![1])]);
        assert_eq!(find(&[("Tom Berg", Some("500"))]), [Found::Unsure(vec![])]);
        assert_eq!(find(&[("sean_ants", None)]), [Found::Unsure(vec![1])]);
        assert_eq!(find(&[("hw_987654_sean_obrien", None)]), [Found::Unsure(vec![1, 4])]);
        let namesakes = [("Sean O'Brien", Some("12")), ("Sean O'Brien", Some("500"))];
        assert_eq!(find(&namesakes), [Found::Row(1), Found::Unsure(vec![1])]);
    }
}
