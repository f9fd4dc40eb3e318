//! The names that a report shows.

use std::collections::HashMap;

use botyard_batch::tournament::{TournamentManifest, TournamentSummary};
use botyard_core::{NamedBot, public_names};

use crate::Disclosure;

/// The name to show for each entrant.
pub fn entrant_names(manifest: &TournamentManifest, disclosure: Disclosure) -> Vec<String> {
    let entrants = manifest.entrants.iter();
    match disclosure {
        Disclosure::Everything => entrants.map(|entrant| entrant.name.clone()).collect(),
        Disclosure::Public => {
            let bots =
                entrants.map(|entrant| NamedBot { name: &entrant.name, spec: Some(&entrant.spec) });
            public_names(&Vec::from_iter(bots))
        }
    }
}

/// Puts these names into what the report shows of a summary. The manifest has to keep the real
/// ones, as lots are drawn by them.
pub fn rename(summary: &mut TournamentSummary, manifest: &TournamentManifest, names: &[String]) {
    let real_names = manifest.entrants.iter().map(|entrant| &entrant.name);
    let shown: HashMap<&String, &String> = real_names.zip(names).collect();
    let in_standings = summary.standings.iter_mut().map(|standing| &mut standing.name);
    let in_byes = summary.byes.iter_mut().flat_map(|byes| &mut byes.names);
    let in_ties =
        summary.ties.iter_mut().flat_map(|tie| tie.losers.iter_mut().chain([&mut tie.winner]));
    for name in in_standings.chain(in_byes).chain(in_ties) {
        *name = shown[name].clone();
    }
}
