//! Maps and config files as people really save them.

use crate::harness::TestDir;

const MAP: &str = "%%%%%%%%%\n%A.3.9..%\n%..%%2.B%\n%%%%%%%%%\n";
const CONFIG: &str = "rounds = 40\nregrow = 5\ntimeout = \"2s\"\n";

fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}\r\n{}\r\n \r\n", text.replace('\n', " \t\r\n"))
}

fn as_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_saved_on_windows_play_the_same() {
    let dir = TestDir::new();
    let play = |map: &[u8], config: &[u8]| {
        dir.write("m.map", map);
        dir.write("c.toml", config);
        dir.json("play ants greedy random --seed 3 --map m.map --config c.toml")
    };
    let clean = play(MAP.as_bytes(), CONFIG.as_bytes());
    let windows_map = as_windows_saves_it(MAP);
    let windows_config = as_windows_saves_it(CONFIG);
    assert_eq!(play(windows_map.as_bytes(), windows_config.as_bytes()), clean);
    assert_eq!(play(&as_utf16(&windows_map), &as_utf16(&windows_config)), clean);
    let old_mac_map = MAP.replace('\n', "\r");
    assert_eq!(play(old_mac_map.as_bytes(), CONFIG.as_bytes()), clean);
}

#[test]
fn a_flag_wins_over_the_config_file() {
    let dir = TestDir::new();
    dir.write("c.toml", CONFIG);
    assert_eq!(dir.json("play ants idle --config c.toml")["steps"], 40);
    assert_eq!(dir.json("play ants idle --set rounds=7 --config c.toml")["steps"], 7);
}

#[test]
fn a_broken_file_is_refused_with_file_line_and_cause() {
    let cases = [
        ("--map", MAP.replace('9', "?"), "f, line 3: unknown symbol '?' in column 6"),
        ("--map", MAP.replace("2.", "2"), "f, line 4: the row has 8 cells"),
        ("--map", MAP.replace('B', "."), "f: the map has 1 hill, and the match has 2 players"),
        ("--map", "A".repeat(600), "f, line 2: the row has more than the limit of 512 cells"),
        ("--map", ".".repeat(3 << 20), "f: it is over the limit of 2 MiB"),
        ("--config", CONFIG.replace("regrow", "grow"), "f, line 3: unknown setting `grow`; choose"),
        ("--config", CONFIG.replace("40", "0"), "f, line 2: rounds: expected a whole number"),
        ("--config", CONFIG.replace('"', ""), "f, line 4: "),
    ];
    let dir = TestDir::new();
    for (flag, text, message) in cases {
        dir.write("f", as_windows_saves_it(&text));
        dir.assert_fails(&format!("play ants idle idle {flag} f"), 2, message);
    }
    #[cfg(unix)]
    dir.assert_fails("play ants idle --map /dev/zero", 2, "over the limit of 2 MiB");
    dir.assert_fails("play ants idle --map absent", 2, "absent: cannot read it");
}
