//! `botyard team`, which adds a contest's teams and looks after their tokens.

use botyard_contest::{Credentials, Store, Team};

use super::serve::DataFlag;
use crate::output::{print, print_json, table};

/// The subcommands of `botyard team`.
#[derive(clap::Subcommand)]
pub enum Args {
    /// Add teams, and print their tokens
    Add {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        #[command(flatten)]
        flags: TeamFlags,
    },
    /// Print a new token for a team, which replaces its earlier one
    Token {
        name: String,
        #[command(flatten)]
        flags: TeamFlags,
    },
    /// Revoke a team's token; its bots play on
    Revoke {
        name: String,
        #[command(flatten)]
        data: DataFlag,
    },
    /// Give a team another name
    Rename {
        name: String,
        new_name: String,
        #[command(flatten)]
        data: DataFlag,
    },
    /// List the teams
    List(TeamFlags),
}

/// The flags of the subcommands that print teams.
#[derive(clap::Args)]
pub struct TeamFlags {
    #[command(flatten)]
    data: DataFlag,
    /// Print one line of JSON for each team
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args {
        Args::Add { names, flags } => {
            let store = Store::create(&flags.data.folder)?;
            let credentials = store.write(|db| db.add_teams(&names))?;
            print_tokens(&credentials, flags.json)
        }
        Args::Token { name, flags } => {
            let store = Store::open(&flags.data.folder)?;
            let credentials = store.write(|db| db.new_credentials(db.team_named(&name)?.id))?;
            print_tokens(&[credentials], flags.json)
        }
        Args::Revoke { name, data } => {
            let store = Store::open(&data.folder)?;
            store.write(|db| db.revoke_team_token(db.team_named(&name)?.id))?;
            Ok(())
        }
        Args::Rename { name, new_name, data } => {
            let store = Store::open(&data.folder)?;
            store.write(|db| db.rename_team(db.team_named(&name)?.id, &new_name))?;
            Ok(())
        }
        Args::List(flags) => {
            let store = Store::open(&flags.data.folder)?;
            let teams = store.read(|db| db.teams())?;
            print_teams(&teams, flags.json)
        }
    }
}

/// It prints no table, as that would break a token across lines in a narrow terminal.
fn print_tokens(all_credentials: &[Credentials], json: bool) -> anyhow::Result<()> {
    for credentials in all_credentials {
        if json {
            print_json(credentials)?;
        } else {
            print(format!("{}  {}", credentials.token, credentials.team))?;
        }
    }
    Ok(())
}

fn print_teams(teams: &[Team], json: bool) -> anyhow::Result<()> {
    if json {
        for team in teams {
            print_json(team)?;
        }
        return Ok(());
    }
    let rows = teams.iter().map(|team| {
        let token = if team.has_token { "valid" } else { "revoked" };
        let status = if team.is_withdrawn { "withdrawn" } else { "admitted" };
        [team.name.as_str(), token, status]
    });
    print(table(["team", "token", "status"], rows))
}
