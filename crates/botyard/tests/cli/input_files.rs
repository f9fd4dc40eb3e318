//! Maps and config files as people really save them.

use crate::yard::Yard;

const MAP: &str = "%%%%%%%%%\n%A.3.9..%\n%..%%2.B%\n%%%%%%%%%\n";
const CONFIG: &str = "rounds = 40\nregrow = 5\ntimeout = \"2s\"\n";

fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}\r\n{}\r\n \r\n", text.replace('\n', " \t\r\n"))
}

#[test]
fn files_saved_on_windows_play_the_same() {
    let yard = Yard::new();
    let play = |save: &dyn Fn(&str) -> Vec<u8>| {
        yard.write("m.map", save(MAP));
        yard.write("c.toml", save(CONFIG));
        yard.json("play ants greedy random --seed 3 --map m.map --config c.toml")
    };
    let clean = play(&|text| text.into());
    assert_eq!(play(&|text| as_windows_saves_it(text).into()), clean);
    let utf16 =
        |text: &str| as_windows_saves_it(text).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(play(&utf16), clean);
    let old_mac = |text: &str| if text == MAP { text.replace('\n', "\r") } else { text.into() };
    assert_eq!(play(&|text| old_mac(text).into()), clean);
}

#[test]
fn a_flag_wins_over_the_config_file() {
    let yard = Yard::new();
    yard.write("c.toml", CONFIG);
    assert_eq!(yard.json("play ants idle --config c.toml")["steps"], 40);
    assert_eq!(yard.json("play ants idle --set rounds=7 --config c.toml")["steps"], 7);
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
    let yard = Yard::new();
    for (flag, text, message) in cases {
        yard.write("f", as_windows_saves_it(&text));
        yard.assert_fails(&format!("play ants idle idle {flag} f"), 2, message);
    }
    yard.assert_fails("play ants idle --map /dev/zero", 2, "over the limit of 2 MiB");
    yard.assert_fails("play ants idle --map absent", 2, "absent: cannot read it");
}
