use botyard_contest::{Holder, Store};
use serde_json::json;

use super::serve::Data;
use crate::output::{print, print_json};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Print a new token for the organiser, which replaces the earlier one
    Token {
        #[command(flatten)]
        data: Data,
        /// Print it as one line of JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(Args::Token { data, json }: Args) -> anyhow::Result<()> {
    let token = Store::create(&data.folder)?.write(|db| db.new_token(Holder::Organiser))?;
    if json { print_json(&json!({"token": token})) } else { print(token) }
}
