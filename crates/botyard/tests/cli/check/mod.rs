//! `botyard check` names each mistake that real bots make, and no mistake that it has not seen.

mod ants;
mod ao_effect;
mod empire;
mod machine;
mod starting;
mod stdio;

use serde_json::Value;

use crate::yard::{Running, Yard, assert_contains, repository};

/// A step that did not pass.
#[derive(Debug)]
struct Finding(Value);

impl Finding {
    #[track_caller]
    fn shows(self, field: &str, text: &str) -> Self {
        let shown = self.0[field].as_str().unwrap_or_else(|| panic!("no {field} in {}", self.0));
        assert_contains(shown, text);
        self
    }

    #[track_caller]
    fn has_no_cure(self) -> Self {
        assert_eq!(self.0.get("cure"), Some(&Value::Null), "{}", self.0);
        self
    }
}

/// The steps that do not pass. `game` may be followed by flags.
fn findings(yard: &Yard, game: &str, bot: &str) -> Vec<Value> {
    let mut command = yard.command(&format!("botyard check --set startup=3s --json {game}"));
    command.arg(bot).env_remove("PYTHONUNBUFFERED");
    let outcome = Running::new(command).finish();
    let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    let steps = report["checks"].as_array().unwrap();
    let is_ok = steps.iter().all(|step| step["ok"] == true);
    assert_eq!(report["ok"], is_ok);
    assert_eq!(outcome.code, Some(if is_ok { 0 } else { 1 }));
    steps.iter().filter(|step| !step["detail"].is_null()).cloned().collect()
}

#[track_caller]
fn assert_passes(yard: &Yard, game: &str, bot: &str) {
    assert_eq!(findings(yard, game, bot), Vec::<Value>::new(), "{bot}");
}

/// The first finding, which must be a failure of this step.
#[track_caller]
fn failure(yard: &Yard, game: &str, bot: &str, step: &str) -> Finding {
    let mut found = findings(yard, game, bot);
    let is_expected =
        found.first().is_some_and(|first| first["name"] == step && first["ok"] == false);
    assert!(is_expected, "{bot}: {found:?}");
    Finding(found.remove(0))
}

/// The only finding, which must be a warning at this step.
#[track_caller]
fn warning(yard: &Yard, game: &str, bot: &str, step: &str) -> Finding {
    let mut found = findings(yard, game, bot);
    let is_expected = found.len() == 1 && found[0]["name"] == step && found[0]["ok"] == true;
    assert!(is_expected, "{bot}: {found:?}");
    Finding(found.remove(0))
}

fn python(protocol: &str, file: &str, mistake: &str) -> String {
    let path = repository().join("crates/botyard/tests/bots").join(file);
    format!("{protocol}:python3 '{}' {mistake}", path.display())
}

#[test]
fn the_built_in_bots_pass_as_programs_too() {
    let yard = Yard::new();
    for game in ["ants", "empire"] {
        assert_passes(&yard, game, "idle");
        assert_passes(&yard, game, &format!("run:botyard bot {game} greedy"));
        assert_passes(&yard, game, &format!("stdio:botyard bot {game} greedy --stdio"));
    }
    yard.write("bot.lua", yard.run("bot ao-effect champion").stdout);
    assert_passes(&yard, "ao-effect", "bot.lua");
}

#[test]
fn a_failed_step_shows_the_bytes_and_the_cure() {
    let outcome = Yard::new().run("check ants 'run:test_hive --fault garbage'");
    assert_eq!(outcome.code, Some(1));
    let parts = [
        "passed   answers a round\nFAILED   answers round after round\n    what  round 3: expected",
        "\n    sent  {\"action\":\"round\"",
        "\n    got   \\u{1b}[2Jnorth!",
        "\n    cure  The answer is",
    ];
    for part in parts {
        assert_contains(&outcome.stdout, part);
    }
}

#[test]
fn a_crash_shows_its_output_line_by_line_and_no_cure() {
    let yard = Yard::new();
    yard.write("bot.sh", "read request; seq -f '  frame %g' 20 >&2; exit 3");
    let shown = yard.run("check ants 'stdio:sh bot.sh'").stdout;
    assert_contains(&shown, "what  round 1: `sh bot.sh` exited with status 3\n");
    assert_contains(&shown, "\n    log     frame 1\n    log     frame 2\n");
    assert!(shown.ends_with("frame 20\n"), "{shown}");
}
