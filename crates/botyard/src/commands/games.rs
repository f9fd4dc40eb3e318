//! `botyard games`: the games, with their bots and settings.

use botyard_core::settings::SettingHelp;
use botyard_core::{BuiltInBot, Level};
use botyard_referee::Game;
use serde_json::{Value, json};

use crate::output::{print, print_json, table};
use crate::registry::{game_parser, registry};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: Option<&'static Game>,
    /// Print each game as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { game, json }: Args) -> anyhow::Result<()> {
    match (game, json) {
        (Some(game), true) => print_json(&to_json(game)),
        (Some(game), false) => print(details(game)),
        (None, false) => print(overview(registry().games())),
        (None, true) => {
            for game in registry().games() {
                print_json(&to_json(game))?;
            }
            Ok(())
        }
    }
}

fn overview(games: &[Game]) -> String {
    let row = |Game { info, .. }: &Game| {
        [info.name.to_owned(), info.describe_players(), info.summary.to_owned()]
    };
    let table = table(["game", "players", "about"], games.iter().map(row));
    let bots = Level::ALL.map(Level::name).join(", ");
    format!("{table}\n\nbuilt-in bots: {bots}\nsettings: botyard games GAME")
}

fn details(game: &Game) -> String {
    let info = &game.info;
    let bots = info.bots.iter().map(|bot| [bot.level.name(), bot.summary]);
    let settings = game.rules.describe_settings();
    let rows = settings.iter().map(|setting| {
        let default =
            if setting.default.is_array() { "below".into() } else { plain(&setting.default) };
        [setting.key.clone(), default, setting.help.clone()]
    });
    let mut parts = vec![
        format!("{}, for {} players. {}", info.name, info.describe_players(), info.summary),
        table(["bot", "what it does"], bots),
        table(["setting", "default", "meaning"], rows),
    ];
    parts.extend(settings.iter().filter_map(list_of_records));
    parts.join("\n\n")
}

fn list_of_records(setting: &SettingHelp) -> Option<String> {
    let records = Vec::from_iter(setting.default.as_array()?.iter().filter_map(Value::as_object));
    let rows = records.iter().map(|record| record.values().map(plain));
    Some(format!("{}:\n{}", setting.key, table(records.first()?.keys(), rows)))
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn to_json(game: &Game) -> Value {
    let info = &game.info;
    let schemas = (game.wire.schemas)().into_iter().map(|(name, schema)| (name, schema.to_value()));
    json!({
        "game": info.name,
        "summary": info.summary,
        "rules_version": game.rules.version(),
        "min_players": info.players.start(),
        "max_players": info.players.end(),
        "bots": Value::from_iter(info.bots.iter().map(bot_to_json)),
        "settings": game.rules.describe_settings(),
        "schemas": Value::from_iter(schemas),
    })
}

fn bot_to_json(bot: &BuiltInBot) -> Value {
    json!({"name": bot.level, "summary": bot.summary, "version": bot.version})
}
