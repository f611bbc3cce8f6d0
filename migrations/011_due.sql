-- The messages that a later post can edit, such as the copies of a shared reminder.
CREATE TABLE sent_posts (
    id         INTEGER PRIMARY KEY,
    key        TEXT    NOT NULL,
    channel_id TEXT    NOT NULL,
    message_id INTEGER NOT NULL
);
CREATE INDEX sent_posts_by_key ON sent_posts (key);

-- Lists get an audience, and items get who is to do them and by when.
ALTER TABLE lists ADD COLUMN audience TEXT NOT NULL DEFAULT 'household';
UPDATE lists SET audience = 'user/' || owner WHERE owner IS NOT NULL;
DROP INDEX lists_by_key;
ALTER TABLE lists DROP COLUMN owner;
CREATE UNIQUE INDEX lists_by_key ON lists (key, audience);

ALTER TABLE list_items ADD COLUMN who INTEGER;
ALTER TABLE list_items ADD COLUMN due TEXT; -- a local day, perhaps with a time
ALTER TABLE list_items ADD COLUMN done_by INTEGER;
CREATE INDEX list_items_due ON list_items (due) WHERE due IS NOT NULL AND done_at IS NULL;

-- Everything that comes due. A job stays after its last time, for as long as its occurrences do.
DROP INDEX jobs_by_due;
ALTER TABLE jobs RENAME TO old_jobs;
CREATE TABLE jobs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT, -- never used twice, because buttons hold it
    kind        TEXT    NOT NULL,                  -- reminder, alert, task or briefing/<period>
    task_scope  TEXT,
    task_parent TEXT,
    creator     INTEGER NOT NULL,
    text        TEXT    NOT NULL,
    title       TEXT,
    repeat      TEXT,                              -- JSON
    cron        TEXT,                              -- in place of repeat, until an older job is next written
    recipients  TEXT    NOT NULL,                  -- JSON: person (null: everyone) and address of each
    rotate      INTEGER NOT NULL DEFAULT 0,
    nag_minutes INTEGER,
    outside     INTEGER NOT NULL DEFAULT 0,        -- a child or a stranger may have written its text
    audience    TEXT    NOT NULL,
    reached     TEXT    NOT NULL DEFAULT '[]',     -- JSON: the members who see it beside its audience
    status      TEXT    NOT NULL,                  -- active, paused, finished or cancelled
    due         INTEGER NOT NULL,
    last        INTEGER NOT NULL,                  -- the last occurrence that fired, or when it was set
    runs        INTEGER NOT NULL DEFAULT 0,
    failures    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX jobs_by_due ON jobs (status, due, audience, reached);

-- Each time that a reminder or alert came, and what became of it.
CREATE TABLE occurrences (
    id         INTEGER PRIMARY KEY,
    job_id     INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    text       TEXT    NOT NULL,
    recipients TEXT    NOT NULL,
    progress   TEXT    NOT NULL, -- JSON, from which the next two are taken
    again      INTEGER,          -- its next nag, or the end of its snooze
    done_at    INTEGER,
    UNIQUE (job_id, at)
);
CREATE INDEX occurrences_by_job ON occurrences (job_id);
CREATE INDEX occurrences_again ON occurrences (again) WHERE again IS NOT NULL;
CREATE INDEX occurrences_by_state ON occurrences (done_at, at);

-- The old audience was NULL for the household, and else the one member who saw it beside its creator.
-- One's own DM was addressed by its channel, and is now addressed by its member.
CREATE TEMP VIEW old_notices AS
SELECT *,
       iif(audience IS NULL, 'household', 'user/' || creator) AS new_audience,
       iif(audience IS NULL OR audience = creator, '[]', json_array(audience)) AS reached,
       json_array(json_object(
           'person', person,
           'address', iif(audience IS NOT NULL AND person = creator, '@' || creator, address)
       )) AS recipients
FROM (SELECT id AS job_id, NULL AS posted_id, due, text, creator, person, address, audience FROM old_jobs
      UNION ALL
      SELECT job_id, id, due, text, creator, person, address, audience FROM posted_reminders);

INSERT INTO jobs (id, kind, task_scope, task_parent, creator, text, cron, recipients, audience, reached, status,
                  due, last, runs, failures)
SELECT id, iif(task_scope IS NULL, 'reminder', 'task'), task_scope, task_parent, old.creator, old.text, cron,
       recipients, new_audience, reached, iif(paused, 'paused', 'active'), old.due, last, runs, failures
FROM old_jobs AS old JOIN old_notices ON job_id = id AND posted_id IS NULL;

-- A posted reminder whose job was over and gone gets it back, so that its buttons go on working.
INSERT OR IGNORE INTO jobs (id, kind, creator, text, recipients, audience, reached, status, due, last)
SELECT job_id, 'reminder', creator, text, recipients, new_audience, reached, 'finished', due, due
FROM old_notices WHERE posted_id IS NOT NULL ORDER BY posted_id DESC;

INSERT INTO occurrences (job_id, at, text, recipients, progress)
SELECT job_id, due, text, recipients, '"open"' FROM old_notices WHERE posted_id IS NOT NULL ORDER BY posted_id;

-- The ids of jobs that were cancelled stay used.
DELETE FROM sqlite_sequence WHERE name = 'jobs';
UPDATE sqlite_sequence SET name = 'jobs' WHERE name = 'old_jobs';

DROP VIEW old_notices;
DROP TABLE old_jobs;
DROP TABLE posted_reminders;
