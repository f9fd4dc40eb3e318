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
                [game.info().name.into(), players(game), game.info().summary.into()]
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
    let settings = game.describe_settings().into_iter().map(|setting| {
        let default =
            setting.default.as_str().map_or_else(|| setting.default.to_string(), str::to_owned);
        [setting.key, default, setting.help]
    });
    let heading = format!("{}, for {} players. {}", info.name, players(game), info.summary);
    let settings = table(["setting", "default", "meaning"], settings);
    [heading, table(["bot", "what it does"], bots), settings].join("\n\n")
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
    })
}
