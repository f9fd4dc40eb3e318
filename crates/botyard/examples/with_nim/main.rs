//! Botyard with one more game, which the tests run and `docs/adding-a-game.md` explains.

mod nim;

use std::process::ExitCode;

use botyard_referee::Registry;

fn main() -> ExitCode {
    let mut games = botyard::games();
    games.push(nim::game());
    botyard::run(Registry::new(games))
}
