//! A contest's pages, with 1,000 versions and a million results, while matches are played.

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
/// The built-in bots have the ids before it.
const FIRST_VERSION: usize = 5;

pub fn run() {
    clear("data");
    let token = botyard("admin token --data data")["token"].as_str().unwrap().to_owned();
    let config = "matches_per_bot = 1000000\nreplay_space = '1MB'\n[games.ao-effect]\nsettings = { duration = '60s' }";
    std::fs::write(scratch("data/contest.toml"), config).unwrap();
    let serve = || Service::start("botyard serve --data data --listen 0", "listening on");
    drop(serve());
    fill(&mut Connection::open(scratch("data/contest.db")).unwrap()).unwrap();

    let (server, agent) = (serve(), ureq::Agent::config_builder().proxy(None).build().new_agent());
    let get = |path: &str| {
        let request = agent
            .get(format!("http://{}{path}", server.said))
            .header("Authorization", format!("Bearer {token}"));
        request.call().unwrap().body_mut().read_to_string().unwrap()
    };
    let rated = || {
        serde_json::from_str::<Value>(&get("/api/ladders/ao-effect")).unwrap()["matches"]
            .as_u64()
            .unwrap()
    };
    let first_fit = time(|| {
        while rated() < RESULTS as u64 {
            std::thread::sleep(Duration::from_millis(200));
        }
    });
    report("from the start to the first fit of all results", format!("{first_fit:.1?}"));
    let pages = [
        "/",
        "/ladders/ao-effect",
        "/api/ladders/ao-effect",
        "/teams/1",
        "/versions/1000",
        "/versions/3",
        "/organiser",
    ];
    for page in pages {
        let visit = |_| {
            std::thread::sleep(Duration::from_millis(50));
            time(|| get(page))
        };
        let mut times = Vec::from_iter((0..100).map(visit));
        times.sort();
        report(&format!("GET {page}"), format!("{:.1?}, at most {:.1?}", times[50], times[99]));
    }
    let metrics = get("/metrics");
    let metric = |name| {
        metrics.lines().find(|line| line.starts_with(name)).unwrap().rsplit(' ').next().unwrap()
    };
    let figures = ["botyard_matches_total", "botyard_replay_bytes"].map(metric).join(" and ");
    report("matches played meanwhile, and the bytes kept of 1 MB for replays", figures);
    drop(server);
    clear("data");
}

fn fill(connection: &mut Connection) -> rusqlite::Result<()> {
    let (db, mut rng) = (connection.transaction()?, Rng::new(Seed(1), "results"));
    let files = [
        ("bot.toml", "lua = 'main.lua'"),
        ("main.lua", include_str!("../../../games/ao-effect/src/bots/greedy.lua")),
    ];
    let zip =
        Archive(files.map(|(name, text)| (name.to_owned(), Entry::file(text))).into()).to_zip();
    db.execute("INSERT INTO parcels VALUES (?, ?)", params![bundle::hash(&zip), zip])?;
    for team in 1..=TEAMS {
        db.execute("INSERT INTO teams VALUES (?1, 'team ' || ?1, 'team ' || ?1, 0)", [team])?;
    }
    for index in 0..VERSIONS {
        let sql = "INSERT INTO versions (game, team, number, kind, source, status) VALUES ('ao-effect', ?, ?, 'upload', ?, 'ready')";
        db.execute(sql, params![1 + index % TEAMS, 1 + index / TEAMS, bundle::hash(&zip)])?;
        for step in 0..150 {
            let sql = "INSERT INTO history VALUES (1, ?, ?, unixepoch() - ?, ?4, ?4 - 50, ?4 + 50)";
            let age = 10_000 * (VERSIONS - index) + 10_000 * (150 - step);
            db.prepare_cached(sql)?.execute([
                FIRST_VERSION + index,
                step,
                age,
                1400 + rng.below(200),
            ])?;
        }
    }
    let all = FIRST_VERSION + VERSIONS - 1;
    for pairing in 1..=RESULTS / 2 {
        db.prepare_cached("INSERT INTO pairings VALUES (?, 'ao-effect', 1, NULL, 1)")?
            .execute([pairing])?;
        let first = rng.below(all);
        let table = [1 + first, 1 + (first + 1 + rng.below(all - 1)) % all];
        for (turn, id) in [2 * pairing - 1, 2 * pairing].into_iter().enumerate() {
            let sql = "INSERT INTO matches VALUES (?, ?, 1, 60, 'round-limit', hex(randomblob(32)), unixepoch())";
            db.prepare_cached(sql)?.execute([id, pairing])?;
            let winner = usize::from(rng.below(table[0] + table[1]) >= table[0]);
            for (place, version) in table.into_iter().enumerate() {
                let (rank, errors) =
                    (1 + usize::from(place != winner), usize::from(rng.one_in(100)));
                let sql = "INSERT INTO seats VALUES (?, ?, ?, ?, 0, 'finished', ?5, ?5, NULL)";
                db.prepare_cached(sql)?.execute([id, (place + turn) % 2, version, rank, errors])?;
            }
        }
    }
    db.commit()
}
