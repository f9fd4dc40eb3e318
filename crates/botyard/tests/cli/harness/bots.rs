//! The bots, maps and scripts that several test files use.

use botyard_bots::archive::{Archive, Entry};

use super::paths::repository;
use super::test_dir::TestDir;

/// An `empire` map: a road from A to E, on which the test bots go to and fro between A and B.
pub const EMPIRE_ROAD: &str =
    r#"{"starts":["A","E"],"edges":[["A","B"],["B","C"],["C","D"],["D","E"]]}"#;

/// An arena script. Everyone starts on one cell with mana, and a `Zap` eliminates whoever it names.
pub const ZAP_ARENA: &str = "
function playerInitState() return { x = 7, y = 7, health = 9, energy = 0, mana = 0 } end
function onTick() for _, player in pairs(Players) do player.mana = Now % 100000 end end
Handlers.add('Zap', function(msg)
  announce('Zapped', GameMode)
  eliminatePlayer(msg.Victim, msg.From)
end)";

/// The lines that an aos prompt needs to enter a round. The last one pays the stake.
pub const ENTER_ROUND: &str = "Send({ Target = Game, Action = 'Register' })
Send({ Target = Game, Action = 'RequestTokens' })
Send({ Target = Game, Action = 'Transfer', Recipient = Game, Quantity = '1000' })\n";

/// The students of the shared class who have a problem, each with words that name it.
pub const SHARED_CLASS_PROBLEMS: [(&str, &str); 7] = [
    ("Leer Lisa", "holds no files"),
    ("Pdf Paul", "only Bericht.pdf"),
    ("Syntax Sue", "SyntaxError"),
    ("Case Cora", "the file is called `Strategy.py`"),
    ("Input Ida", "keyboard"),
    ("Crash Carl", "exited with status 1"),
    ("Slow Sven", "no reply within"),
];

/// Writes a Python hive with fixed ports, which tries what `attempt` names before it plays.
pub fn add_prying_hive(dir: &TestDir, folder: &str, attempt: &str) {
    dir.write(&format!("{folder}/hive.py"), include_str!("../../bots/prying_hive.py"));
    dir.write(&format!("{folder}/bot.toml"), format!("run = \"python3 hive.py {attempt}\""));
}

/// The spec of a bot in `tests/bots`. `start` is what comes before the file, such as `run:node`.
pub fn script_bot(start: &str, file: &str, arguments: &str) -> String {
    let path = repository().join("crates/botyard/tests/bots").join(file);
    format!("{start} '{}' {arguments}", path.display())
}

/// A Python hive on stdio, which first runs `setup`.
pub fn python_hive(setup: &str) -> String {
    format!(
        "import json, sys\n{setup}\nfor line in sys.stdin:\n    \
         print(json.dumps(['N'] * len(json.loads(line).get('ants', []))), flush=True)\n"
    )
}

pub fn zip<Bytes: AsRef<[u8]>>(files: &[(&str, Bytes)]) -> Vec<u8> {
    let entries = files.iter().map(|(path, bytes)| ((*path).into(), Entry::file(bytes.as_ref())));
    Archive(entries.collect()).to_zip()
}
