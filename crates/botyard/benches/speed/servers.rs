//! `empire` requests to bots on the usual HTTP servers, where a stall of 40 ms would show.

use std::path::Path;
use std::time::Duration;

use crate::{botyard, report};

pub fn requests_over_http() {
    let folder = tempfile::tempdir().unwrap();
    let (map, replay) = (folder.path().join("road.json"), folder.path().join("m.replay"));
    std::fs::write(&map, r#"{"starts":["A","C"],"edges":[["A","B"],["B","C"]]}"#).unwrap();
    let bots = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bots");
    let servers = [
        ("python3", "player.py", "HTTP/1.0"),
        ("python3", "player.py", "HTTP/1.1"),
        ("node", "player.mjs", ""),
        ("java", "Player.java", ""),
    ];
    for (interpreter, file, argument) in servers {
        let bot = format!("run:{interpreter} '{}' {argument}", bots.join(file).display());
        let files = format!("--map '{}' --replay '{}'", map.display(), replay.display());
        botyard(&format!(
            "play empire {} idle --set rounds=1000 {files}",
            shell_words::quote(&bot)
        ));
        let mut times =
            botyard_runner::files::read_replay(&replay).unwrap().seats.remove(0).reply_micros;
        times.sort();
        let [median, slow] =
            [50, 99].map(|it| Duration::from_micros(times[times.len() * it / 100].into()));
        report(
            &format!("empire: a request to {file} {argument}"),
            &format!("{median:.0?}, and {slow:.1?} at the 99th percentile"),
        );
    }
}
