//! Teams, and the tokens with which they and the organiser sign in.

use anyhow::Result;
use botyard_core::InputError;
use botyard_core::text::{excerpt, printable};
use botyard_runner::Level;
use itertools::Itertools;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Db;
use crate::Refusal;

const NAME_CHARS: usize = 30;
const MOST_AT_ONCE: usize = 1000;
const TEAMS: &str = "
    SELECT id, name, is_withdrawn, id IN (SELECT team FROM tokens WHERE team NOT NULL) AS has_token
    FROM teams";

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Team {
    pub id: u64,
    pub name: String,
    /// Its bots are then on no ladder and in no final.
    pub is_withdrawn: bool,
    #[serde(skip_serializing)]
    #[schema(ignore)]
    pub has_token: bool,
}

/// The only time that a token can be seen.
#[derive(Debug, Serialize, ToSchema)]
pub struct Credentials {
    pub team: String,
    pub token: String,
    pub id: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Organiser,
    Team(u64),
}

impl Holder {
    fn team(self) -> Option<u64> {
        if let Self::Team(id) = self { Some(id) } else { None }
    }
}

impl Db<'_> {
    pub fn teams(self) -> Result<Vec<Team>> {
        self.all(&format!("{TEAMS} ORDER BY lowercase_name"), [])
    }

    pub fn team(self, id: u64) -> Result<Team> {
        let team = self.first(&format!("{TEAMS} WHERE id = ?"), [id as i64])?;
        Ok(team.ok_or_else(|| Refusal::missing(format!("team {id}")))?)
    }

    pub fn team_named(self, name: &str) -> Result<Team> {
        match self
            .first(&format!("{TEAMS} WHERE lowercase_name = ?"), [tidy(name).to_lowercase()])?
        {
            Some(team) => Ok(team),
            None => {
                Err(InputError::unknown("team", name, self.teams()?.iter().map(|it| &it.name))
                    .into())
            }
        }
    }

    pub fn add_teams(self, names: &[impl AsRef<str>]) -> Result<Vec<Credentials>> {
        if !(1..=MOST_AT_ONCE).contains(&names.len()) {
            return Err(InputError::new(format!("give 1 to {MOST_AT_ONCE} names")).into());
        }
        names.iter().map(|name| self.add_team(&tidy(name.as_ref()))).collect()
    }

    fn add_team(self, name: &str) -> Result<Credentials> {
        let lowercase = name.to_lowercase();
        let problem = if !(1..=NAME_CHARS).contains(&name.chars().count()) {
            format!("a name has 1 to {NAME_CHARS} characters")
        } else if printable(name) != name {
            "a name has no control characters".to_owned()
        } else if lowercase.parse::<Level>().is_ok() {
            "a built-in bot has this name".to_owned()
        } else if self.one("SELECT count(*) FROM teams WHERE lowercase_name = ?", [&lowercase])? {
            "another team has this name".to_owned()
        } else {
            let id = self.insert(
                "INSERT INTO teams (name, lowercase_name) VALUES (?, ?)",
                [name, &lowercase],
            )?;
            return self.new_credentials(id);
        };
        let name = excerpt(name.as_bytes());
        Err(InputError::new(format!("`{name}`: {problem}, so no team was added")).into())
    }

    pub fn set_withdrawn(self, team: u64, is_withdrawn: bool) -> Result<()> {
        self.run(
            "UPDATE teams SET is_withdrawn = ? WHERE id = ?",
            params![is_withdrawn, self.team(team)?.id],
        )
        .map(drop)
    }

    pub fn new_credentials(self, id: u64) -> Result<Credentials> {
        Ok(Credentials { team: self.team(id)?.name, token: self.new_token(Holder::Team(id))?, id })
    }

    /// It replaces the holder's earlier one.
    pub fn new_token(self, holder: Holder) -> Result<String> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret)?;
        let token = format!("by_{:02x}", secret.iter().format(""));
        self.revoke(holder)?;
        self.run("INSERT INTO tokens VALUES (?, ?)", params![hash(&token), holder.team()])?;
        Ok(token)
    }

    pub fn revoke(self, holder: Holder) -> Result<()> {
        self.run("DELETE FROM tokens WHERE team IS ?", [holder.team()]).map(drop)
    }

    pub fn holder(self, token: &str) -> Result<Option<Holder>> {
        let team: Option<Option<u64>> =
            self.first("SELECT team FROM tokens WHERE hash = ?", [hash(token)])?;
        Ok(team.map(|team| team.map_or(Holder::Organiser, Holder::Team)))
    }
}

/// A token is too random to be guessed, so a quick hash is enough.
fn hash(token: &str) -> String {
    blake3::hash(token.trim().as_bytes()).to_string()
}

/// Names come pasted from spreadsheets.
fn tidy(name: &str) -> String {
    name.trim_start_matches('\u{feff}').split_whitespace().join(" ")
}
