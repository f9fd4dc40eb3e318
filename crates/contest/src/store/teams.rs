//! Teams, and the tokens with which they and the organiser sign in.

use botyard_core::text::{excerpt, printable};
use botyard_core::{InputError, Level};
use itertools::Itertools;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::db::Db;
use crate::api_error::ApiError;
use crate::error::Result;

const MAX_NAME_CHARS: usize = 100;
const MAX_TEAMS_AT_ONCE: usize = 1000;
const MOST_PROBLEMS_NAMED: usize = 5;
const SELECT_TEAMS: &str = "
    SELECT id, name, is_withdrawn, id IN (SELECT team FROM tokens WHERE team NOT NULL) AS has_token
    FROM teams";

// A team of the contest.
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

// A team's new token.
/// The only time that a token can be seen.
#[derive(Debug, Serialize, ToSchema)]
pub struct Credentials {
    pub team: String,
    pub token: String,
    pub id: u64,
}

/// Whom a token belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Principal {
    Organiser,
    Team(u64),
}

impl Principal {
    pub fn team(self) -> Option<u64> {
        match self {
            Self::Organiser => None,
            Self::Team(id) => Some(id),
        }
    }
}

impl Db<'_> {
    /// All teams, in the order of their names.
    pub fn teams(self) -> Result<Vec<Team>> {
        self.all(&format!("{SELECT_TEAMS} ORDER BY lowercase_name"), [])
    }

    pub fn team(self, id: u64) -> Result<Team> {
        let team = self.first(&format!("{SELECT_TEAMS} WHERE id = ?"), [id as i64])?;
        team.ok_or_else(|| ApiError::not_found(format!("team {id}")).into())
    }

    /// Finds a team by its name, whatever the case and the spacing.
    pub fn team_named(self, name: &str) -> Result<Team> {
        let sql = format!("{SELECT_TEAMS} WHERE lowercase_name = ?");
        if let Some(team) = self.first(&sql, [normalise_name(name).to_lowercase()])? {
            return Ok(team);
        }
        let names = self.teams()?.into_iter().map(|team| team.name);
        Err(InputError::unknown("team", name, names).into())
    }

    /// Adds teams, and returns their tokens. One bad name fails the whole transaction.
    pub fn add_teams(self, names: &[impl AsRef<str>]) -> Result<Vec<Credentials>> {
        if !(1..=MAX_TEAMS_AT_ONCE).contains(&names.len()) {
            return Err(InputError::new(format!("give 1 to {MAX_TEAMS_AT_ONCE} names")).into());
        }
        let names = Vec::from_iter(names.iter().map(|name| normalise_name(name.as_ref())));
        let repeated = names.iter().duplicates_by(|name| name.to_lowercase());
        let mut problems =
            Vec::from_iter(repeated.map(|name| (name, "it is in the list twice".to_owned())));
        for name in &names {
            problems.extend(self.problem_with_name(name, None)?.map(|problem| (name, problem)));
        }
        if !problems.is_empty() {
            return Err(no_team_added(&problems).into());
        }
        names.iter().map(|name| self.add_team(name)).collect()
    }

    fn add_team(self, name: &str) -> Result<Credentials> {
        let sql = "INSERT INTO teams (name, lowercase_name) VALUES (?, ?)";
        let id = self.insert(sql, [name, &name.to_lowercase()])?;
        self.new_credentials(id)
    }

    /// Gives a team another name, and returns the team.
    pub fn rename_team(self, id: u64, name: &str) -> Result<Team> {
        let team = self.team(id)?;
        let name = normalise_name(name);
        if let Some(problem) = self.problem_with_name(&name, Some(team.id))? {
            return Err(InputError::new(problem).into());
        }
        let sql = "UPDATE teams SET name = ?, lowercase_name = ? WHERE id = ?";
        self.execute(sql, params![name, name.to_lowercase(), team.id])?;
        Ok(Team { name, ..team })
    }

    /// Why a team cannot have this name, if it cannot. A new team has no id.
    fn problem_with_name(self, name: &str, id: Option<u64>) -> Result<Option<String>> {
        let count_others = "SELECT count(*) FROM teams WHERE lowercase_name = ? AND id IS NOT ?";
        let lowercase = name.to_lowercase();
        let problem = if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            format!("a name has 1 to {MAX_NAME_CHARS} characters")
        } else if printable(name) != name {
            "a name has no control characters".to_owned()
        } else if lowercase.parse::<Level>().is_ok() {
            "a built-in bot has this name".to_owned()
        } else if self.one(count_others, params![lowercase, id])? {
            "another team has this name".to_owned()
        } else {
            return Ok(None);
        };
        Ok(Some(problem))
    }

    pub fn set_withdrawn(self, id: u64, is_withdrawn: bool) -> Result<()> {
        let team = self.team(id)?;
        if team.is_withdrawn == is_withdrawn {
            return Ok(());
        }
        // The team's finals count as unfinished until they have been rated anew.
        let sql = "UPDATE series SET rated_matches = 0
            WHERE kind = 'final' AND terms ->> 'deadline' NOT NULL AND id IN (
                SELECT series FROM standings JOIN versions ON id = version WHERE team = ?)";
        self.execute(sql, [team.id])?;
        let sql = "UPDATE teams SET is_withdrawn = ? WHERE id = ?";
        self.execute(sql, params![is_withdrawn, team.id])
    }

    /// Gives a team a new token, which replaces its earlier one.
    pub fn new_credentials(self, id: u64) -> Result<Credentials> {
        let team = self.team(id)?;
        let token = self.new_token(Principal::Team(id))?;
        Ok(Credentials { team: team.name, token, id })
    }

    /// Makes a token, which replaces the principal's earlier one.
    pub fn new_token(self, principal: Principal) -> Result<String> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret)?;
        let token = format!("by_{:02x}", secret.iter().format(""));
        self.revoke_token(principal)?;
        self.execute("INSERT INTO tokens VALUES (?, ?)", params![hash(&token), principal.team()])?;
        Ok(token)
    }

    /// Revokes the token of a team, which must exist.
    pub fn revoke_team_token(self, id: u64) -> Result<()> {
        let team = self.team(id)?;
        self.revoke_token(Principal::Team(team.id))
    }

    fn revoke_token(self, principal: Principal) -> Result<()> {
        self.execute("DELETE FROM tokens WHERE team IS ?", [principal.team()])
    }

    /// Whom a token belongs to, unless it is wrong or has been revoked.
    pub fn principal_of(self, token: &str) -> Result<Option<Principal>> {
        let row = self.first("SELECT team FROM tokens WHERE hash = ?", [hash(token)])?;
        Ok(row.map(|team: Option<u64>| team.map_or(Principal::Organiser, Principal::Team)))
    }
}

fn no_team_added(problems: &[(&String, String)]) -> InputError {
    let named = problems.iter().take(MOST_PROBLEMS_NAMED);
    let mut list = named
        .map(|(name, problem)| format!("`{}`: {problem}", excerpt(name.as_bytes())))
        .join("; ");
    if problems.len() > MOST_PROBLEMS_NAMED {
        list += &format!("; and {} more", problems.len() - MOST_PROBLEMS_NAMED);
    }
    InputError::new(format!("{list}, so no team was added"))
}

/// A token is too random to be guessed, so a quick hash is enough.
fn hash(token: &str) -> String {
    blake3::hash(token.trim().as_bytes()).to_string()
}

/// Drops the byte-order mark and the extra spaces of a name that was pasted from a spreadsheet.
fn normalise_name(name: &str) -> String {
    name.trim_start_matches('\u{feff}').split_whitespace().join(" ")
}
