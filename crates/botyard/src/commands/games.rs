use botyard_core::settings::SettingHelp;
use botyard_runner::{GAMES, Level};
use serde_json::{Value, json};

use crate::match_flags::{GameArg, game_parser};
use crate::output::{print, print_json, table};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = game_parser())]
    game: Option<GameArg>,
    /// Print each game as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { game, json }: Args) -> anyhow::Result<()> {
    match (game, json) {
        (Some(game), true) => print_json(&to_json(game)),
        (None, true) => GAMES.iter().try_for_each(|&game| print_json(&to_json(game))),
        (Some(game), false) => print(details(game)),
        (None, false) => {
            let row = |&game: &GameArg| {
                [game.info().name.to_owned(), players(game), game.info().summary.into()]
            };
            let games = table(["game", "players", "about"], GAMES.iter().map(row));
            let bots = Level::ALL.map(|level| level.to_string()).join(", ");
            print(format!("{games}\n\nbuilt-in bots: {bots}\nsettings: botyard games GAME"))
        }
    }
}

fn players(game: GameArg) -> String {
    format!("{} to {}", game.info().players.start(), game.info().players.end())
}

fn details(game: GameArg) -> String {
    let info = game.info();
    let bots =
        Level::ALL.iter().zip(info.bots).map(|(level, does)| [level.to_string(), does.into()]);
    let settings = game.describe_settings();
    let rows = settings.iter().map(|setting| {
        let default =
            if setting.default.is_array() { "below".into() } else { plain(&setting.default) };
        [setting.key.clone(), default, setting.help.clone()]
    });
    let mut parts = vec![
        format!("{}, for {} players. {}", info.name, players(game), info.summary),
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

fn to_json(game: GameArg) -> Value {
    let info = game.info();
    let bots =
        Level::ALL.iter().zip(info.bots).map(|(name, does)| json!({"name": name, "summary": does}));
    json!({
        "game": info.name,
        "summary": info.summary,
        "min_players": info.players.start(),
        "max_players": info.players.end(),
        "bots": Value::from_iter(bots),
        "settings": game.describe_settings(),
        "schemas": game.schemas(),
    })
}
