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

-- The built-in bots that are not retired, and each team's latest version that has passed its check.
DROP VIEW playing_versions;
CREATE VIEW playing_versions AS
SELECT game, max(versions.id) AS id
FROM versions LEFT JOIN teams ON teams.id = team
WHERE status = 'ready' AND NOT is_retired AND NOT coalesce(is_withdrawn, 0)
GROUP BY game, coalesce(team, source);

-- The criteria that a match's players were ranked by, as JSON. The first release kept none.
ALTER TABLE matches ADD COLUMN ranked_by TEXT NOT NULL DEFAULT '[]';

-- Version 2 of ao-effect ranks by damage dealt before health. In a duel on the usual field, the
-- player that has dealt more damage is the one with more health, so such a ladder goes on.
UPDATE series SET terms = json_set(terms, '$.rules', 2)
WHERE kind = 'ladder' AND game = 'ao-effect' AND terms ->> 'rules' = 1
    AND terms ->> 'seats' = 2 AND terms ->> '$.settings.arena' IS NULL;

-- The deadline that the organiser has set on the page, and the one in contest.toml that it replaces.
CREATE TABLE moved_deadline (deadline TEXT, in_file TEXT) STRICT;
