//! What an export and a viewer that others can open hold of the bots' secrets.

use std::net::TcpStream;

use crate::harness::{
    NO_HURRY, TELLTALE_HIVE, TELLTALE_LUA, TELLTALE_PLAYER, TestDir, assert_contains,
    assert_has_secrets, assert_no_secrets, eventually, exchange, unpack_export,
};

const SHORT_ROUND: &str = "--set wait=2s --set duration=6s";

/// A folder with the telltale bots, under a path that is a secret too.
fn dir_with_bots() -> TestDir {
    let dir = TestDir::new();
    dir.write("SECRETPATH/hive.sh", TELLTALE_HIVE);
    dir.write("SECRETPATH/player.sh", TELLTALE_PLAYER);
    dir.write("SECRETPATH/bot.lua", TELLTALE_LUA);
    dir
}

/// All that `botyard view` with these arguments gives out at `/` and about match 1.
fn viewed(dir: &TestDir, arguments: &str) -> String {
    let mut viewer = dir.start(&format!("botyard view {arguments} --no-open"));
    let port = viewer.address().rsplit(':').next().unwrap().to_owned();
    let get = |path: &str| {
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        exchange(stream, &format!("GET {path} HTTP/1.0\r\n\r\n"))
    };
    eventually("the match is read", || get("/matches/1/timeline").contains(r#""ending":{"#));
    let mut shown = get("/") + &get("/lobby") + &get("/matches/999/header");
    for path in ["", "header", "timeline", "scenes/0", "seats/0/0", "seats/1/0"] {
        shown += &get(&format!("/matches/1/{path}"));
    }
    shown
}

/// Plays a match, and checks that only those who ask for its secrets get them.
fn assert_private_unless_asked(dir: &TestDir, play: &str, secrets: &str, public_name: &str) {
    dir.json(&format!("play {play} {NO_HURRY} --replay m.replay"));
    let exported = |flags| {
        dir.run(&format!("export m.replay {flags}")).succeeded();
        unpack_export(&dir.read("m.html"))
    };
    for private in [exported("--include-private"), viewed(dir, "m.replay")] {
        assert_has_secrets(&private, secrets);
    }
    for public in [exported(""), exported("--no-logs"), viewed(dir, "m.replay --listen 0.0.0.0")] {
        assert_no_secrets(&public);
        assert_contains(&public, &format!(r#""names":["{public_name}","#));
    }
}

#[test]
fn a_hives_log_and_command_are_private() {
    let play = "ants 'stdio:sh SECRETPATH/hive.sh SECRETKEY' idle --set rounds=5";
    assert_private_unless_asked(&dir_with_bots(), play, "LOG DRAWING MOVE KEY PATH", "bot-1");
}

#[test]
fn refused_commands_are_private() {
    let play = "empire 'stdio:sh SECRETPATH/player.sh' idle --set rounds=5";
    let secrets = "LOG COMMAND NODE UNIT FIELD PRINT CRASH";
    assert_private_unless_asked(&dir_with_bots(), play, secrets, "Ada");
}

const LUA_SECRETS: &str = "LOG TAG NOTE ACTION NAME VALUE REQUEST DATA DIRECTION ENERGY MODE PAYEE \
    QUANTITY ALIAS HINT LETTER ERROR PATH";

#[test]
fn a_lua_bots_notes_tags_and_path_are_private() {
    let play = format!("ao-effect SECRETPATH/bot.lua idle {SHORT_ROUND}");
    assert_private_unless_asked(&dir_with_bots(), &play, LUA_SECRETS, "bot.lua");
}

#[test]
fn what_an_arena_script_answers_is_private() {
    let dir = dir_with_bots();
    let echo = "Handlers.add('PlayerMove', function(msg)
        msg.reply({ Action = 'Moved', Data = 'SECRETECHO ' .. tostring(msg.Plan) }) end)";
    dir.write("echo.lua", echo);
    let play = format!("ao-effect SECRETPATH/bot.lua idle --arena echo.lua {SHORT_ROUND}");
    assert_private_unless_asked(&dir, &play, "ECHO TAG REQUEST", "bot.lua");
}

#[test]
fn a_viewers_flags_overrule_its_address() {
    let dir = dir_with_bots();
    dir.json(&format!("play ao-effect SECRETPATH/bot.lua idle {SHORT_ROUND} --replay m.replay"));
    assert_has_secrets(&viewed(&dir, "m.replay --listen 0.0.0.0 --include-private"), LUA_SECRETS);
    assert_no_secrets(&viewed(&dir, "m.replay --public"));
    dir.assert_fails("export m.replay --public --include-private", 2, "cannot be used with");
}

#[test]
fn a_tournament_that_others_can_open_shows_no_command_path_or_problem() {
    let dir = dir_with_bots();
    dir.write("SECRETPATH/broken.lua", "error('SECRETREASON')");
    dir.write("SECRETPATH/second.lua", TELLTALE_LUA);
    dir.write("SECRETPATH/third.lua", TELLTALE_LUA);
    let bots = ["bot", "second", "third", "broken"].map(|name| format!("SECRETPATH/{name}.lua"));
    let flags = format!("--format knockout --games 1 {SHORT_ROUND} --out SECRETFOLDER");
    dir.run(&format!("tournament ao-effect {} {flags}", bots.join(" "))).succeeded();

    assert_has_secrets(&viewed(&dir, "SECRETFOLDER"), "PATH REASON ERROR LOG NOTE");
    let public = viewed(&dir, "SECRETFOLDER --listen 0.0.0.0");
    assert_no_secrets(&public);
    assert_contains(&public, "broken.lua</bdi> could not play");
}
