//! `botyard check` names each mistake that real bots make.

use serde_json::Value;

use crate::yard::{Running, Yard, assert_contains, repository};

fn check(yard: &Yard, game: &str, bot: &str) -> (Option<i32>, Vec<Value>) {
    let mut command = yard.command(&format!("botyard check {game} --set startup=3s --json"));
    command.arg(bot).env_remove("PYTHONUNBUFFERED");
    let outcome = Running::new(command).finish();
    let report: Value = serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
    assert_eq!(report["ok"], outcome.code == Some(0));
    let findings = report["checks"].as_array().unwrap().iter().filter(|it| !it["detail"].is_null());
    (outcome.code, findings.cloned().collect())
}

/// The first finding must be this one, and no other step may be blamed without cause.
#[track_caller]
fn assert_fails(yard: &Yard, game: &str, bot: &str, step: &str, diagnosis: &str) {
    let (code, findings) = check(yard, game, bot);
    assert!(
        code == Some(1) && findings[0]["name"] == step && findings[0]["ok"] == false,
        "{bot}: {findings:?}"
    );
    assert_contains(findings[0]["detail"].as_str().unwrap(), diagnosis);
}

fn python(protocol: &str, file: &str, mistake: &str) -> String {
    format!(
        "{protocol}:python3 '{}' {mistake}",
        repository().join("crates/botyard/tests/bots").join(file).display()
    )
}

#[test]
fn the_built_in_bots_pass_as_programs_too() {
    let yard = Yard::new();
    for game in ["ants", "empire"] {
        for bot in [
            "idle".to_owned(),
            format!("run:botyard bot {game} greedy"),
            format!("stdio:botyard bot {game} greedy --stdio"),
        ] {
            assert_eq!(check(&yard, game, &bot), (Some(0), vec![]), "{bot}");
        }
    }
    yard.write("bot.lua", yard.run("bot ao-effect champion").stdout);
    assert_eq!(check(&yard, "ao-effect", "bot.lua"), (Some(0), vec![]));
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
    parts.into_iter().for_each(|part| assert_contains(&outcome.stdout, part));
}

#[test]
#[ignore = "needs Python"]
fn a_hives_mistakes_are_named() {
    let cases = [
        ("two-moves", "sends one move for each ant", "as many moves as `count` says"),
        ("one-connection", "answers round after round", "accept only one connection"),
        ("never-answers", "answers a round", "never answered"),
        ("registers-twice", "registers once", "registered 2 times"),
        ("wrong-field", "starts and registers", "`ip` is missing"),
        ("wrong-ip", "starts and registers", "wrong address"),
        ("wrong-port", "answers a round", "registered a wrong address"),
        ("ignores-quit", "exits on quit", "still running"),
        ("ignores-error", "exits on ERROR", "exit if it is ERROR"),
    ];
    let yard = Yard::new();
    for (mistake, step, diagnosis) in cases {
        assert_fails(&yard, "ants", &python("run", "broken_hive.py", mistake), step, diagnosis);
    }
    assert_eq!(check(&yard, "ants", &python("run", "broken_hive.py", "none")), (Some(0), vec![]));
    let (code, findings) = check(&yard, "ants", &python("run", "broken_hive.py", "short-read"));
    assert_eq!((code, findings.len()), (Some(0), 1));
    assert_contains(findings[0]["detail"].as_str().unwrap(), "4,096 bytes");
}

#[test]
#[ignore = "needs Python"]
fn an_empire_bots_mistakes_are_named() {
    let cases = [
        ("debug-print", "answers a turn with commands", "debug print"),
        ("unflushed", "starts and gives its name", "not flushed"),
        ("forgets-map", "answers turn after turn", "`map` comes only in round 1"),
        ("never-passes", "ends its turns with pass", "never passed"),
        ("out-of-phase", "keeps to the order of the phases", "cannot move after buying an upgrade"),
    ];
    let yard = Yard::new();
    for (mistake, step, diagnosis) in cases {
        assert_fails(
            &yard,
            "empire",
            &python("stdio", "broken_player.py", mistake),
            step,
            diagnosis,
        );
    }
    assert_eq!(
        check(&yard, "empire", &python("stdio", "broken_player.py", "none")),
        (Some(0), vec![])
    );
}

#[test]
fn stdios_mistakes_are_named_in_the_other_games_too() {
    let yard = Yard::new();
    for (game, step) in [("ants", "answers a round"), ("ao-effect", "answers each message")] {
        assert_fails(&yard, game, "stdio:sh -c 'echo starting; cat'", step, "debug print");
        assert_fails(&yard, game, "stdio:sh -c 'cat >/dev/null; echo []'", step, "not flushed");
    }
}

#[test]
fn a_lua_bots_mistakes_are_named() {
    let yard = Yard::new();
    let ask = "Send({ Target = Game, Action = 'GetGameState' })";
    let cases = [
        ("Handlers.add('Tick', function()".to_owned(), "loads", "bot.lua:1: 'end' expected"),
        (
            format!(
                "Handlers.add('Tick', function() {ask} end)\nHandlers.add('GameState', function() x.y = 1 end)"
            ),
            "handles its messages without errors",
            "bot.lua:2: attempt to index",
        ),
        (
            format!("Handlers.add('Tick', function() {ask} end)"),
            "keeps playing",
            "went silent at 0:00",
        ),
        (
            "Handlers.add('Tick', function() while true do end end)".to_owned(),
            "stays in the match",
            "endless loop",
        ),
    ];
    for (code, step, diagnosis) in &cases {
        yard.write("bot.lua", code);
        assert_fails(&yard, "ao-effect", "bot.lua", step, diagnosis);
    }
    yard.write("bot.lua", &cases[1].0);
    assert_contains(
        check(&yard, "ao-effect", "bot.lua").1[1]["detail"].as_str().unwrap(),
        "and then came that error",
    );
}

#[test]
fn a_lua_bot_is_not_blamed_for_its_own_words_or_for_a_long_latency() {
    let yard = Yard::new();
    let greedy = yard.run("bot ao-effect greedy").stdout;
    yard.write("bot.lua", format!("print('warning: low on energy')\n{greedy}"));
    let outcome = yard.run("check ao-effect bot.lua --set latency=3s").succeeded();
    assert!(!outcome.stdout.contains("warning"), "{}", outcome.stdout);
}
