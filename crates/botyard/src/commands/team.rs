use botyard_contest::{Credentials, Holder, Store, Team};

use super::serve::Data;
use crate::output::{print, print_json, table};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Add teams, and print their tokens
    Add {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        #[command(flatten)]
        flags: Flags,
    },
    /// Print a new token for a team, which replaces its earlier one
    Token {
        name: String,
        #[command(flatten)]
        flags: Flags,
    },
    /// Revoke a team's token; its bots play on
    Revoke {
        name: String,
        #[command(flatten)]
        data: Data,
    },
    /// List the teams
    List(Flags),
}

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    data: Data,
    /// Print one line of JSON for each team
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args {
        Args::Add { names, flags } => hand_out(
            &Store::create(&flags.data.folder)?.write(|db| db.add_teams(&names))?,
            flags.json,
        ),
        Args::Token { name, flags } => {
            let store = Store::open(&flags.data.folder)?;
            hand_out(&[store.write(|db| db.new_credentials(db.team_named(&name)?.id))?], flags.json)
        }
        Args::Revoke { name, data } => {
            Store::open(&data.folder)?.write(|db| db.revoke(Holder::Team(db.team_named(&name)?.id)))
        }
        Args::List(flags) => {
            list(&Store::open(&flags.data.folder)?.read(|db| db.teams())?, flags.json)
        }
    }
}

/// Not as a table, which would break a token across lines in a narrow terminal.
fn hand_out(credentials: &[Credentials], json: bool) -> anyhow::Result<()> {
    credentials.iter().try_for_each(|it| {
        if json { print_json(it) } else { print(format!("{}  {}", it.token, it.team)) }
    })
}

fn list(teams: &[Team], json: bool) -> anyhow::Result<()> {
    if json {
        return teams.iter().try_for_each(print_json);
    }
    let rows = teams.iter().map(|team| {
        let token = if team.has_token { "valid" } else { "revoked" };
        [team.name.as_str(), token, if team.is_withdrawn { "no" } else { "yes" }]
    });
    print(table(["team", "token", "plays"], rows))
}
