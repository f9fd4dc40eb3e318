-- Tells this contest from every other on a fleet.
CREATE TABLE contest (id TEXT NOT NULL, replay_bytes INTEGER NOT NULL) STRICT;
INSERT INTO contest VALUES (hex(randomblob(16)), 0);

CREATE TABLE teams (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    lowercase_name TEXT NOT NULL UNIQUE,
    is_withdrawn INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The organiser's has no team.
CREATE TABLE tokens (hash TEXT PRIMARY KEY, team INTEGER REFERENCES teams) STRICT;

CREATE TABLE parcels (hash TEXT PRIMARY KEY, zip BLOB NOT NULL) STRICT;

-- A built-in bot has no team. The source is its level, a parcel's hash or a URL.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    team INTEGER REFERENCES teams,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('built-in', 'upload', 'url')),
    source TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('checking', 'ready', 'failed')),
    created INTEGER NOT NULL DEFAULT (unixepoch()),
    output TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE UNIQUE INDEX versions_of_team ON versions (team, game, number);
CREATE UNIQUE INDEX built_in_versions ON versions (game, source) WHERE kind = 'built-in';
CREATE INDEX unchecked_versions ON versions (id) WHERE status = 'checking';

-- Matches that are rated together, as they were played on the same terms.
CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('ladder', 'final')),
    terms TEXT NOT NULL,
    -- The matches that its standings are made of.
    rated_matches INTEGER NOT NULL DEFAULT 0,
    UNIQUE (game, kind, terms)
) STRICT;

-- One table on one map. A challenge has a challenger and no series.
CREATE TABLE pairings (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    series INTEGER REFERENCES series,
    challenger INTEGER REFERENCES teams,
    seed INTEGER NOT NULL
) STRICT;
CREATE INDEX challenges ON pairings (challenger) WHERE challenger IS NOT NULL;

-- A match to be played. It turns into a row of `matches` in one transaction.
CREATE TABLE fixtures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pairing INTEGER NOT NULL REFERENCES pairings,
    series INTEGER REFERENCES series,
    -- A JSON list, in seat order.
    versions TEXT NOT NULL,
    failure TEXT,
    not_before INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX fixtures_in_turn ON fixtures (series);

CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    pairing INTEGER NOT NULL REFERENCES pairings,
    series INTEGER REFERENCES series,
    steps INTEGER NOT NULL,
    ending TEXT NOT NULL,
    digest TEXT NOT NULL,
    played INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX matches_of_pairing ON matches (pairing);
CREATE INDEX matches_of_series ON matches (series);

CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    version INTEGER NOT NULL REFERENCES versions,
    rank INTEGER NOT NULL,
    score INTEGER NOT NULL,
    status TEXT NOT NULL,
    errors INTEGER NOT NULL,
    is_trouble INTEGER NOT NULL,
    detail TEXT,
    PRIMARY KEY (match, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_of_version ON seats (version, match);
CREATE INDEX troubles_of_version ON seats (version, match) WHERE is_trouble;

CREATE TABLE replays (
    match INTEGER PRIMARY KEY REFERENCES matches,
    is_kept INTEGER NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
CREATE INDEX prunable_replays ON replays (match) WHERE NOT is_kept;
CREATE TRIGGER replay_added AFTER INSERT ON replays WHEN NOT new.is_kept BEGIN
    UPDATE contest SET replay_bytes = replay_bytes + length(new.bytes);
END;
CREATE TRIGGER replay_pruned AFTER DELETE ON replays WHEN NOT old.is_kept BEGIN
    UPDATE contest SET replay_bytes = replay_bytes - length(old.bytes);
END;

-- What the latest fit gave. A final has a row for each entrant from its start.
CREATE TABLE standings (
    series INTEGER NOT NULL REFERENCES series,
    version INTEGER NOT NULL REFERENCES versions,
    rating REAL,
    low REAL,
    high REAL,
    wins INTEGER NOT NULL DEFAULT 0,
    draws INTEGER NOT NULL DEFAULT 0,
    losses INTEGER NOT NULL DEFAULT 0,
    faults INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (series, version)
) STRICT, WITHOUT ROWID;

-- A step is a twentieth more matches, so a version has few points however long it plays.
CREATE TABLE history (
    series INTEGER NOT NULL REFERENCES series,
    version INTEGER NOT NULL REFERENCES versions,
    step INTEGER NOT NULL,
    time INTEGER NOT NULL,
    rating REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    PRIMARY KEY (series, version, step)
) STRICT, WITHOUT ROWID;

CREATE VIEW named_versions AS
SELECT versions.*, coalesce(teams.name, source) AS name
FROM versions LEFT JOIN teams ON teams.id = team;

-- The built-in bots, and each team's latest version that has passed its check.
CREATE VIEW playing_versions AS
SELECT game, max(versions.id) AS id
FROM versions LEFT JOIN teams ON teams.id = team
WHERE status = 'ready' AND NOT coalesce(is_withdrawn, 0)
GROUP BY game, coalesce(team, source);
