-- A ladder's terms name the rules by their version. The first release named them by the digest of
-- one match, and these are the digests of its three games, whose rules are version 1.
UPDATE series SET terms = json_set(terms, '$.rules', 1)
WHERE kind = 'ladder' AND (game, terms ->> 'rules') IN (VALUES
    ('ants', 'c91b3a038b1d63df'),
    ('ao-effect', '7045f89694dab962'),
    ('empire', '0b6381168ebf4a4c')
);

-- The rated matches that only repeat another, as the latest fit has counted them.
ALTER TABLE series ADD COLUMN repeated_matches INTEGER NOT NULL DEFAULT 0;

-- A final that the first release has begun is rated as it was then, so that its standings stay.
ALTER TABLE series ADD COLUMN is_of_first_release INTEGER NOT NULL DEFAULT 0;
UPDATE series SET is_of_first_release = 1;

-- A built-in bot has a row for each of its versions.
DROP INDEX built_in_versions;
CREATE UNIQUE INDEX built_in_versions ON versions (game, source, number) WHERE kind = 'built-in';

-- A version of a built-in bot is retired when Botyard no longer has its code.
ALTER TABLE versions ADD COLUMN is_retired INTEGER NOT NULL DEFAULT 0;

-- A team's version comes before all its others when it is entered, and again when it is chosen.
ALTER TABLE versions ADD COLUMN precedence INTEGER NOT NULL DEFAULT 0;
UPDATE versions SET precedence = number WHERE team NOT NULL;
CREATE INDEX passed_versions ON versions (team, game, precedence) WHERE status = 'ready';

-- Of a team's versions that have passed, the one with the highest precedence plays. One that it
-- has overtaken before its check is superseded.
DROP VIEW playing_versions;
DROP VIEW named_versions;
CREATE VIEW named_versions AS
SELECT versions.id, game, team, coalesce(teams.name, source) AS name, number, kind, source,
    created, output, is_retired, precedence,
    iif(status = 'checking' AND EXISTS (
        SELECT 1 FROM versions AS passed
        WHERE passed.team = versions.team AND passed.game = versions.game
            AND passed.status = 'ready' AND passed.precedence > versions.precedence
    ), 'superseded', status) AS status,
    iif(team IS NULL, NOT is_retired, NOT is_withdrawn AND versions.id IS (
        SELECT passed.id FROM versions AS passed
        WHERE passed.team = versions.team AND passed.game = versions.game
            AND passed.status = 'ready'
        ORDER BY passed.precedence DESC, passed.id DESC LIMIT 1
    )) AS is_playing,
    kind != 'upload' OR EXISTS (SELECT 1 FROM parcels WHERE hash = source) AS has_code
FROM versions LEFT JOIN teams ON teams.id = team;
CREATE VIEW playing_versions AS SELECT game, id FROM named_versions WHERE is_playing;

-- The criteria that a match's players were ranked by, as JSON. The first release kept none.
ALTER TABLE matches ADD COLUMN ranked_by TEXT NOT NULL DEFAULT '[]';

-- Version 2 of ao-effect ranks by damage dealt before health. In a duel on the usual field, the
-- player that has dealt more damage is the one with more health, so such a ladder goes on.
UPDATE series SET terms = json_set(terms, '$.rules', 2)
WHERE kind = 'ladder' AND game = 'ao-effect' AND terms ->> 'rules' = 1
    AND terms ->> 'seats' = 2 AND terms ->> '$.settings.arena' IS NULL;

-- The deadline that the organiser has set on the page, and the one in contest.toml that it replaces.
CREATE TABLE moved_deadline (deadline TEXT, in_file TEXT) STRICT;

-- A final's matches, played or not. Every page shows its progress, and counting them is too slow.
ALTER TABLE series ADD COLUMN final_matches INTEGER NOT NULL DEFAULT 0;
UPDATE series SET final_matches = (SELECT count(*) FROM matches WHERE series = series.id)
    + (SELECT count(*) FROM fixtures WHERE series = series.id)
WHERE kind = 'final';
CREATE TRIGGER final_fixture_added AFTER INSERT ON fixtures BEGIN
    UPDATE series SET final_matches = final_matches + 1 WHERE id = new.series AND kind = 'final';
END;
CREATE TRIGGER final_fixture_removed AFTER DELETE ON fixtures BEGIN
    UPDATE series SET final_matches = final_matches - 1 WHERE id = old.series AND kind = 'final';
END;
CREATE TRIGGER final_match_added AFTER INSERT ON matches BEGIN
    UPDATE series SET final_matches = final_matches + 1 WHERE id = new.series AND kind = 'final';
END;

-- The versions at the table of each challenge, so that a challenged team finds it too.
CREATE TABLE challenge_seats (
    version INTEGER NOT NULL REFERENCES versions,
    pairing INTEGER NOT NULL REFERENCES pairings,
    PRIMARY KEY (version, pairing)
) STRICT, WITHOUT ROWID;
INSERT INTO challenge_seats
SELECT version, pairing FROM matches CROSS JOIN seats ON match = matches.id WHERE series IS NULL
UNION SELECT value, pairing FROM fixtures, json_each(versions) WHERE series IS NULL;
CREATE TRIGGER challenge_added AFTER INSERT ON fixtures WHEN new.series IS NULL BEGIN
    INSERT OR IGNORE INTO challenge_seats SELECT value, new.pairing FROM json_each(new.versions);
END;

-- For the list of all matches with faults.
CREATE INDEX troubles ON seats (match) WHERE is_trouble;

-- Whether a version's check has seen it do more than a bot that idles.
ALTER TABLE versions ADD COLUMN is_known_to_act INTEGER NOT NULL DEFAULT 0;

-- The first release kept the code of every upload, so none up to this version is ever pruned.
ALTER TABLE contest ADD COLUMN last_version_kept_whole INTEGER NOT NULL DEFAULT 0;
UPDATE contest SET last_version_kept_whole = (SELECT coalesce(max(id), 0) FROM versions);
CREATE INDEX versions_by_source ON versions (source);

-- The file that the latest server was given with --config, which a backup needs.
ALTER TABLE contest ADD COLUMN config_path BLOB;

-- After a write has failed, a row is put here for a moment to see whether there is room again.
CREATE TABLE trial_writes (bytes BLOB NOT NULL) STRICT;
