//! `botyard admin`, which gives the organiser of a contest a token.

use botyard_contest::{Principal, Store};
use serde_json::json;

use super::serve::DataFlag;
use crate::output::{print, print_json};

/// The subcommands of `botyard admin`.
#[derive(clap::Subcommand)]
pub enum Args {
    /// Print a new token for the organiser, which replaces the earlier one
    Token {
        #[command(flatten)]
        data: DataFlag,
        /// Print it as one line of JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(Args::Token { data, json }: Args) -> anyhow::Result<()> {
    let store = Store::create(&data.folder)?;
    let token = store.write(|db| db.new_token(Principal::Organiser))?;
    if json { print_json(&json!({"token": token})) } else { print(token) }
}
