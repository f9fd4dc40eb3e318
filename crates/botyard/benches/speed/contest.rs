//! A contest's pages, with 1,000 versions and a million results, while matches are played.

use std::thread::sleep;
use std::time::Duration;

use botyard_bots::archive::{Archive, Entry};
use botyard_bots::bundle;
use botyard_core::{Rng, Seed};
use rusqlite::{Connection, params};
use serde_json::Value;

use crate::measure::{Service, botyard, clear, report, scratch, time};

const TEAMS: usize = 200;
const VERSIONS: usize = 1000;
const RESULTS: usize = 1_000_000;
/// The id of the first team's version. The built-in bots have the ids before it.
const FIRST_VERSION: usize = 5;

const CONFIG: &str = "matches_per_bot = 1000000
replay_space = '1MB'
[games.ao-effect]
settings = { duration = '60s' }";

const PAGES: [&str; 9] = [
    "/",
    "/ladders/ao-effect",
    "/api/ladders/ao-effect",
    "/teams/1",
    "/versions/1000",
    "/versions/3",
    "/matches",
    // No match fits, so the search tests as many as it may.
    "/matches?team=1&outcome=drawn",
    "/organiser",
];

pub fn run() {
    clear("data");
    let token = botyard("admin token --data data")["token"].as_str().unwrap().to_owned();
    std::fs::write(scratch("data/contest.toml"), CONFIG).unwrap();
    let serve = || Service::start("botyard serve --data data --listen 0", "listening on");
    // The first start adds the built-in bots to the database.
    drop(serve());
    fill(&mut Connection::open(scratch("data/contest.db")).unwrap()).unwrap();

    let server = serve();
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    measure_pages(|path| {
        let request = agent.get(format!("http://{}{path}", server.ready_line));
        let mut response =
            request.header("Authorization", format!("Bearer {token}")).call().unwrap();
        response.body_mut().read_to_string().unwrap()
    });
    drop(server);
    clear("data");
}

/// `get` fetches a path from a server that has just started.
fn measure_pages(get: impl Fn(&str) -> String) {
    let rated_matches = || {
        let ladder: Value = serde_json::from_str(&get("/api/ladders/ao-effect")).unwrap();
        ladder["matches"].as_u64().unwrap()
    };
    let first_fit = time(|| {
        while rated_matches() < RESULTS as u64 {
            sleep(Duration::from_millis(200));
        }
    });
    report("from the start to the first fit of all results", format!("{first_fit:.1?}"));

    for page in PAGES {
        let mut times = Vec::new();
        for _ in 0..100 {
            sleep(Duration::from_millis(50));
            times.push(time(|| get(page)));
        }
        times.sort();
        report(&format!("GET {page}"), format!("{:.1?}, at most {:.1?}", times[50], times[99]));
    }

    let metrics = get("/metrics");
    let metric = |name| {
        let line = metrics.lines().find(|line| line.starts_with(name)).unwrap();
        line.rsplit(' ').next().unwrap()
    };
    let figures = ["botyard_matches_total", "botyard_replay_bytes"].map(metric).join(" and ");
    report("matches played meanwhile, and the bytes kept of 1 MB for replays", figures);
}

fn fill(connection: &mut Connection) -> rusqlite::Result<()> {
    let db = connection.transaction()?;
    let mut rng = Rng::new(Seed(1), "results");
    add_versions(&db, &mut rng)?;
    add_results(&db, &mut rng)?;
    db.commit()
}

/// Adds the teams and their versions, each with a history of 150 ratings.
fn add_versions(db: &Connection, rng: &mut Rng) -> rusqlite::Result<()> {
    let files = [
        ("bot.toml", "lua = 'main.lua'"),
        ("main.lua", include_str!("../../../games/ao-effect/src/bots/greedy.lua")),
    ];
    let entries = files.map(|(name, text)| (name.to_owned(), Entry::file(text)));
    let zip = Archive(entries.into()).to_zip();
    let hash = bundle::hash(&zip);
    db.execute("INSERT INTO parcels VALUES (?, ?)", params![hash, zip])?;
    for team in 1..=TEAMS {
        db.execute("INSERT INTO teams VALUES (?1, 'team ' || ?1, 'team ' || ?1, 0)", [team])?;
    }
    let mut add_version = db.prepare(
        "INSERT INTO versions (game, team, number, kind, source, status)
         VALUES ('ao-effect', ?, ?, 'upload', ?, 'ready')",
    )?;
    let mut add_rating =
        db.prepare("INSERT INTO history VALUES (1, ?, ?, unixepoch() - ?, ?4, ?4 - 50, ?4 + 50)")?;
    for index in 0..VERSIONS {
        add_version.execute(params![1 + index % TEAMS, 1 + index / TEAMS, hash])?;
        for step in 0..150 {
            let age = 10_000 * (VERSIONS - index) + 10_000 * (150 - step);
            let rating = 1400 + rng.below(200);
            add_rating.execute([FIRST_VERSION + index, step, age, rating])?;
        }
    }
    Ok(())
}

/// Adds pairs of matches between random versions. The one with the higher id wins more often.
fn add_results(db: &Connection, rng: &mut Rng) -> rusqlite::Result<()> {
    let mut add_pairing = db.prepare("INSERT INTO pairings VALUES (?, 'ao-effect', 1, NULL, 1)")?;
    let mut add_match = db.prepare(
        "INSERT INTO matches (id, pairing, series, steps, ending, digest)
            VALUES (?, ?, 1, 60, 'round-limit', hex(randomblob(32)))",
    )?;
    let mut add_seat =
        db.prepare("INSERT INTO seats VALUES (?, ?, ?, ?, 0, 'finished', ?5, ?5, NULL)")?;
    let all_versions = FIRST_VERSION + VERSIONS - 1;
    for pairing in 1..=RESULTS / 2 {
        add_pairing.execute([pairing])?;
        let first = rng.below(all_versions);
        let second = (first + 1 + rng.below(all_versions - 1)) % all_versions;
        let versions = [1 + first, 1 + second];
        for (rotation, id) in [2 * pairing - 1, 2 * pairing].into_iter().enumerate() {
            add_match.execute([id, pairing])?;
            let winner = usize::from(rng.below(versions[0] + versions[1]) >= versions[0]);
            for (position, version) in versions.into_iter().enumerate() {
                let seat = (position + rotation) % 2;
                let rank = if position == winner { 1 } else { 2 };
                let errors = usize::from(rng.one_in(100));
                add_seat.execute([id, seat, version, rank, errors])?;
            }
        }
    }
    Ok(())
}
