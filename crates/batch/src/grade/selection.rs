//! Which submissions count, of those that this run names and those that earlier runs have left.
//!
//! What was replaced or left out once stays aside when its class is named again. Otherwise the
//! first download would undo every correction.

use std::collections::HashSet;
use std::path::{Path, absolute};

use botyard_bots::class::Student;
use botyard_core::InputError;
use botyard_core::text::{counted, printable};
use itertools::Itertools;

use super::entry::Entry;
use super::manifest::{GradingManifest, SetAside};
use super::people::{Person, people, row_names};
use super::roster::Roster;

/// The entries that count from now on.
pub struct Selection {
    /// This run's come first, in their order.
    pub entries: Vec<Entry>,
    /// For each of this run's entries, whether it counts.
    pub counts: Vec<bool>,
    pub set_aside: Vec<SetAside>,
}

/// `without` has the names of rows and the paths that the user leaves out.
pub fn select(
    mut entries: Vec<Entry>,
    manifest: &GradingManifest,
    without: &[String],
) -> Result<Selection, InputError> {
    find_logins(&mut entries, &manifest.entries);
    let named_count = entries.len();
    entries.extend(manifest.entries.iter().cloned());
    share_ids(&mut entries, manifest.roster.as_ref());
    let mut set_aside = manifest.set_aside.clone();
    if named_count == 1 {
        set_aside.retain(|aside| !aside.is_of(&entries[0]));
    }
    let mut selector = Selector { entries, named_count, manifest, set_aside };

    let new_words = Vec::from_iter(without.iter().filter(|word| !selector.has_used(word)).unique());
    if !new_words.is_empty() {
        selector.leave_out(&new_words)?;
    }
    let Choice { counting, replaced } = selector.choose();
    for &(old, new) in &replaced {
        selector.note_replacement(old, new);
    }
    selector.report(&counting);

    let Selector { entries, set_aside, .. } = selector;
    let numbered = entries.into_iter().enumerate().filter(|(index, _)| counting.contains(index));
    Ok(Selection {
        entries: numbered.map(|(_, entry)| entry).collect(),
        counts: (0..named_count).map(|index| counting.contains(&index)).collect(),
        set_aside,
    })
}

/// A correction that came by mail keeps the name and the id that the platform has for its student.
fn share_ids(entries: &mut [Entry], roster: Option<&Roster>) {
    for Person { entries: own, .. } in people(entries, roster) {
        let mut students = own.iter().map(|&index| &entries[index].student);
        let Some(with_id) = students.find(|student| student.id.is_some()).cloned() else {
            continue;
        };
        for index in own {
            if entries[index].student.id.is_none() {
                entries[index].student = with_id.clone();
            }
        }
    }
}

/// A repository that comes late may lie anywhere. The earlier ones show which part is its login.
fn find_logins(named: &mut [Entry], earlier: &[Entry]) {
    let prefix = earlier.iter().find_map(|entry| {
        let prefix = entry.label.strip_suffix(entry.student.id.as_ref()?)?;
        prefix.ends_with('-').then_some(prefix)
    });
    let Some(prefix) = prefix else { return };
    for Entry { student, .. } in named.iter_mut().filter(|entry| entry.student.id.is_none()) {
        if let Some(login) = student.name.strip_prefix(prefix) {
            *student = Student { name: login.to_owned(), id: Some(login.to_owned()) };
        }
    }
}

struct Selector<'a> {
    /// This run's entries, and then the earlier ones.
    entries: Vec<Entry>,
    named_count: usize,
    manifest: &'a GradingManifest,
    set_aside: Vec<SetAside>,
}

/// Indices of entries.
#[derive(Default)]
struct Choice {
    counting: HashSet<usize>,
    /// Each earlier entry that is replaced, with the one that replaces it.
    replaced: Vec<(usize, usize)>,
}

impl Selector<'_> {
    fn aside(&self, index: usize) -> Option<&SetAside> {
        self.set_aside.iter().rfind(|aside| aside.is_of(&self.entries[index]))
    }

    /// Once `Ada` is left out, her other submission has that name, and the same flag must spare it.
    fn has_used(&self, word: &str) -> bool {
        self.set_aside.iter().any(|aside| aside.without.as_deref() == Some(word))
    }

    fn choose(&self) -> Choice {
        let mut choice = Choice::default();
        for person in people(&self.entries, self.manifest.roster.as_ref()) {
            let mut own = person.entries;
            own.retain(|&index| self.aside(index).is_none_or(|aside| aside.without.is_none()));
            if own.iter().any(|&index| self.aside(index).is_none()) {
                own.retain(|&index| self.aside(index).is_none());
            }
            // The same files in two downloads are one submission.
            let distinct = own.into_iter().unique_by(|&index| self.entries[index].contents());
            let (named, earlier): (Vec<_>, Vec<_>) =
                distinct.partition(|&index| index < self.named_count);
            match named.first() {
                Some(&new) => choice.replaced.extend(earlier.into_iter().map(|old| (old, new))),
                None => choice.counting.extend(earlier),
            }
            choice.counting.extend(named);
        }
        choice
    }

    fn leave_out(&mut self, words: &[&String]) -> Result<(), InputError> {
        let roster = self.manifest.roster.as_ref();
        let counting = self.choose().counting.into_iter().sorted();
        let current = Vec::from_iter(counting.map(|index| self.entries[index].clone()));
        // The user has read the rows' names in the last run's grades, if they were there.
        let tables =
            [&self.manifest.entries, &current].map(|entries| (entries, row_names(entries, roster)));
        for &word in words {
            let mut found = tables.iter().map(|(entries, names)| meant_by(word, entries, names));
            let Some(meant) = found.find(|meant| !meant.is_empty()) else {
                let cause = format!("no row and no submission is called `{}`", printable(word));
                return Err(InputError::new(cause).within("--without"));
            };
            for entry in meant {
                self.set_aside.push(SetAside::of(entry, Some(word.clone())));
            }
        }
        Ok(())
    }

    fn note_replacement(&mut self, old: usize, new: usize) {
        let old = &self.entries[old];
        let new = &self.entries[new];
        if new.machine_fault.is_some() {
            return;
        }
        // A file that has changed in its place may be changed back.
        if old.path == new.path {
            tracing::info!("{} has changed", new.path);
        } else {
            tracing::info!("{} replaces {}", new.path, old.path);
            self.set_aside.push(SetAside::of(old, None));
        }
    }

    fn report(&self, counting: &HashSet<usize>) {
        let dropped = (0..self.entries.len()).filter(|index| !counting.contains(index));
        let earlier_asides = &self.manifest.set_aside;
        for index in dropped.unique_by(|&index| &self.entries[index].path) {
            let entry = &self.entries[index];
            match self.aside(index) {
                Some(SetAside { without: Some(_), .. }) => {
                    tracing::info!("leaving out {}", entry.path);
                }
                Some(_) if earlier_asides.iter().any(|aside| aside.is_of(entry)) => {
                    tracing::info!("leaving out {}, which a later one has replaced", entry.path);
                }
                _ => {}
            }
        }
        let kept = counting.iter().filter(|&&index| index >= self.named_count).count();
        if kept > 0 {
            tracing::info!("keeping {} of earlier runs", counted(kept, "submission"));
        }
    }
}

/// The entries that have this word as the name of their row, or else as their path.
fn meant_by<'a>(word: &str, entries: &'a [Entry], names: &[String]) -> Vec<&'a Entry> {
    if let Some(index) = names.iter().position(|name| name == word) {
        return vec![&entries[index]];
    }
    let has_the_path = |entry: &&Entry| absolute(&entry.path).ok() == absolute(word).ok();
    match entries.iter().filter(|entry| Path::new(&entry.path).ends_with(word)).exactly_one() {
        Ok(only) => vec![only],
        Err(_) => entries.iter().filter(has_the_path).collect(),
    }
}
