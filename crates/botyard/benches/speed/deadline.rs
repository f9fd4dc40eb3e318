//! A contest's last seconds: 200 teams upload while 200 spectators open its largest replays.

use std::io::{Cursor, Write};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use botyard_core::{Rng, Seed};
use botyard_referee::StopToken;
use jiff::Timestamp;
use rusqlite::Connection;
use serde_json::{Value, json};
use ureq::Agent;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::measure::{BOTYARD, Service, botyard, clear, command, output, report, scratch, time};

const TEAMS: usize = 200;
const SPECTATORS: usize = 200;
const UPLOAD_BYTES: usize = 5 << 20;
const LAST_SECONDS: Duration = Duration::from_secs(5);
/// The spectators share this many of each game's largest replays.
const REPLAYS_PER_GAME: usize = 10;
const MEMORY_CAP: u64 = 1 << 30;

const CONFIG: &str = "matches_per_bot = 1000000
final_games = 1
[games.ants]
[games.ao-effect]";

/// A hive that stays at home, and logs 4 KB in each round.
const HIVE: &str = r#"import os, sys
for line in sys.stdin:
    if '"quit"' in line:
        break
    print(os.urandom(2000).hex(), file=sys.stderr)
    print("[" + ",".join(['"H"'] * line.count("xcoord")) + "]", flush=True)
"#;

/// This has a Lua bot send itself notes all the time, which makes a very large replay.
const NOTES: &str = r#"
local notes = string.rep("x", 30000)
local function note() Send({Target = ao.id, Action = "Note", Data = notes}) end
Handlers.prepend("Note", "Note", note)
note()"#;

const PAGES: [&str; 5] = ["/", "/ladders/ants", "/api/ladders/ants", "/teams/1", "/versions/1"];

/// A client of the server.
struct Client {
    agent: Agent,
    address: String,
}

pub fn run() {
    clear("data");
    let organiser = botyard("admin token --data data")["token"].as_str().unwrap().to_owned();
    std::fs::write(scratch("data/contest.toml"), CONFIG).unwrap();
    let tokens = add_teams();
    let zips = zips();
    let serve = format!("prlimit --data={MEMORY_CAP} '{BOTYARD}' serve --data data --listen 0");
    let server = Service::start(&serve, "listening on");
    let client = Client::new(&server.ready_line);
    let replays = play_large_matches(&client, &tokens[0], &zips[0]);
    let quiet_matches = client.count_matches(|| sleep(LAST_SECONDS));

    let deadline = Instant::now() + 2 * LAST_SECONDS;
    client.set_deadline(&organiser, Timestamp::now() + 2 * LAST_SECONDS);
    with_audience(&client, &replays, || {
        let matches = upload_all(&client, &tokens, &zips, deadline);
        let figures = format!("{matches} and {quiet_matches}");
        report("matches in the last five seconds, and in five quiet ones", figures);
        report_final(&client, deadline);
    });
    report("the server's memory at its peak", format!("{:.0} MB", server.peak_megabytes()));
    drop(server);
    clear("data");
}

/// Has visitors and spectators come for as long as `work` takes, and reports how they were served.
fn with_audience(client: &Client, replays: &[u64], work: impl FnOnce()) {
    let is_over = &StopToken::new();
    thread::scope(|scope| {
        let visitors = PAGES.map(|page| scope.spawn(move || visit(client, page, is_over)));
        let spectators = Vec::from_iter((0..SPECTATORS).map(|index| {
            scope.spawn(move || watch(client, replays[index % replays.len()], index))
        }));
        // The visitors must also leave after a failure, or the benchmark would never end.
        let _end_visits = is_over.drop_guard_ref();
        work();
        let watched = Vec::from_iter(spectators.into_iter().map(|one| one.join().unwrap()));
        is_over.cancel();
        let visits = visitors.into_iter().flat_map(|one| one.join().unwrap());
        report_times("a page is answered", visits);
        report_times("a spectator has the viewer's page", watched.iter().map(|times| times[0]));
        report_times("a spectator has the first frames", watched.iter().map(|times| times[1]));
    });
}

/// Spreads the uploads over the last seconds. Gives the number of matches in those.
fn upload_all(client: &Client, tokens: &[String], zips: &[Vec<u8>], deadline: Instant) -> u64 {
    let upload = |team: usize| {
        let early = LAST_SECONDS.mul_f64(1.0 - 0.95 * team as f64 / TEAMS as f64);
        sleep(deadline - early - Instant::now());
        time(|| client.upload("ants", "bot.zip", &tokens[team], &zips[team]))
    };
    thread::scope(|scope| {
        let teams = Vec::from_iter((0..TEAMS).map(|team| scope.spawn(move || upload(team))));
        sleep(deadline - LAST_SECONDS - Instant::now());
        let matches = client.count_matches(|| sleep(deadline - Instant::now()));
        let times = teams.into_iter().map(|team| team.join().unwrap());
        report_times("an upload is acknowledged", times);
        matches
    })
}

fn add_teams() -> Vec<String> {
    let mut add = command("botyard team add --data data");
    let printed = output(add.args((1..=TEAMS).map(|number| format!("team {number}"))));
    printed.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

/// For each team, the hive with a file of its own that cannot be compressed.
fn zips() -> Vec<Vec<u8>> {
    let mut rng = Rng::new(Seed(1), "weights");
    let weights = Vec::from_iter((0..UPLOAD_BYTES).map(|_| rng.below(256) as u8));
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    let zip_of = |team: usize| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let manifest = "run = 'python3 -S hive.py'\nprotocol = 'stdio'";
        let files = [("bot.toml", manifest.as_bytes()), ("hive.py", HIVE.as_bytes())];
        for (name, bytes) in files.into_iter().chain([("weights.bin", &weights[team..])]) {
            zip.start_file(name, options).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    (0..TEAMS).map(zip_of).collect()
}

/// Has one team's talkative bots play, and gives the ids of their largest replays.
fn play_large_matches(client: &Client, token: &str, hive: &[u8]) -> Vec<u64> {
    let fighter = output(&mut command("botyard bot ao-effect champion")) + NOTES;
    let versions = [
        client.upload("ants", "bot.zip", token, hive),
        client.upload("ao-effect", "bot.lua", token, fighter.as_bytes()),
    ];
    let db = Connection::open(scratch("data/contest.db")).unwrap();
    let sql = "SELECT match FROM seats JOIN replays USING (match) WHERE version = ?
        ORDER BY length(bytes) DESC";
    let mut query = db.prepare(sql).unwrap();
    let mut largest = Vec::new();
    for version in versions {
        let mut ids: Vec<u64> = Vec::new();
        while ids.len() < 2 * REPLAYS_PER_GAME {
            sleep(Duration::from_secs(1));
            ids = query.query_map([version], |row| row.get(0)).unwrap().flatten().collect();
        }
        report_unpacked_size(&db, ids[0]);
        largest.extend(&ids[..REPLAYS_PER_GAME]);
    }
    largest
}

fn report_unpacked_size(db: &Connection, id: u64) {
    let sql = "SELECT bytes FROM replays WHERE match = ?";
    let stored: Vec<u8> = db.query_row(sql, [id], |row| row.get(0)).unwrap();
    let megabytes = zstd::decode_all(stored.as_slice()).unwrap().len() as f64 / 1e6;
    report("a game's largest replay, unpacked", format!("{megabytes:.1} MB"));
}

/// Asks for a page ten times a second, and gives the time of each answer.
fn visit(client: &Client, page: &str, is_over: &StopToken) -> Vec<Duration> {
    let mut times = Vec::new();
    while !is_over.is_cancelled() {
        times.push(time(|| client.get(page)));
        sleep(Duration::from_millis(100));
    }
    times
}

/// Watches a match as the viewer does. Gives the time to its page, and to its first frames.
fn watch(client: &Client, id: u64, index: usize) -> [Duration; 2] {
    sleep((2 * LAST_SECONDS).mul_f64(index as f64 / SPECTATORS as f64));
    let get = |path: &str| client.get(&format!("/matches/{id}/{path}"));
    let page = time(|| get(""));
    let first_frames = time(|| ["header", "timeline?frames=0&rows=0&marks=0", "scenes/0"].map(get));
    if index.is_multiple_of(7) {
        client.get(&format!("/api/matches/{id}/replay"));
    }
    // A chunk of frames takes about this long to watch.
    for chunk in 0..4 {
        get(&format!("seats/0/{chunk}"));
        sleep(Duration::from_secs(4));
        get(&format!("scenes/{}", chunk + 1));
    }
    [page, first_frames]
}

fn report_final(client: &Client, deadline: Instant) {
    let standings = loop {
        if let Ok(mut response) = client.agent.get(client.url("/api/finals/ants")).call() {
            break response.body_mut().read_json::<Value>().unwrap()["standings"].take();
        }
        sleep(Duration::from_millis(500));
    };
    // The first team had a version before.
    let is_last_upload = |row: &&Value| row["number"] == if row["team"] == 1 { 2 } else { 1 };
    let entered = standings.as_array().unwrap().iter().filter(is_last_upload).count();
    report("uploads in the final", format!("{entered} of {TEAMS}"));
    report("from the deadline to the final", format!("{:.1?}", deadline.elapsed()));
}

fn report_times(what: &str, times: impl Iterator<Item = Duration>) {
    let mut times = Vec::from_iter(times);
    times.sort();
    let [median, high, most] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    report(
        what,
        format!("median {median:.1?}, 99% {high:.1?}, at most {most:.1?}, of {}", times.len()),
    );
}

impl Client {
    fn new(address: &str) -> Self {
        let agent = Agent::config_builder().proxy(None).build().new_agent();
        Self { agent, address: address.to_owned() }
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Any answer but a success ends the benchmark.
    fn get(&self, path: &str) -> Vec<u8> {
        let request = self.agent.get(self.url(path)).header("Accept-Encoding", "gzip, zstd");
        let mut response = request.call().unwrap_or_else(|error| panic!("{path}: {error}"));
        response.body_mut().with_config().read_to_vec().unwrap()
    }

    /// Gives the id of the new version.
    fn upload(&self, game_name: &str, file_name: &str, token: &str, bytes: &[u8]) -> u64 {
        let url = self.url(&format!("/api/games/{game_name}/uploads?file={file_name}"));
        let request = self.agent.post(url).header("Authorization", format!("Bearer {token}"));
        let version: Value = request.send(bytes).unwrap().body_mut().read_json().unwrap();
        version["id"].as_u64().unwrap()
    }

    fn set_deadline(&self, token: &str, deadline: Timestamp) {
        let request = self.agent.put(self.url("/api/deadline"));
        request
            .header("Authorization", format!("Bearer {token}"))
            .send_json(json!(deadline))
            .unwrap();
    }

    /// How many matches are recorded during `wait`.
    fn count_matches(&self, wait: impl FnOnce()) -> u64 {
        let so_far = || -> u64 {
            let metrics = String::from_utf8(self.get("/metrics")).unwrap();
            let lines = metrics.lines().filter(|line| line.starts_with("botyard_matches_total"));
            lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
        };
        let before = so_far();
        wait();
        so_far() - before
    }
}
