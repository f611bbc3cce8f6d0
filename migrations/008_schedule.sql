-- Reminders and tasks that are still to come. Ids are never used twice, because buttons hold them.
CREATE TABLE jobs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    text        TEXT    NOT NULL,
    creator     INTEGER NOT NULL,
    person      INTEGER,          -- who is pinged; NULL: everyone
    address     TEXT    NOT NULL,
    audience    INTEGER,          -- who sees it beside its creator; NULL: the household
    task_scope  TEXT,             -- NULL: a reminder
    task_parent TEXT,
    cron        TEXT,
    due         INTEGER NOT NULL,
    last        INTEGER NOT NULL, -- the last occurrence that fired, or when it was set
    runs        INTEGER NOT NULL DEFAULT 0,
    failures    INTEGER NOT NULL DEFAULT 0,
    paused      INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX jobs_by_due ON jobs (due, id, paused, audience, creator);

-- Reminders that were posted, and whose buttons nobody has pressed.
CREATE TABLE posted_reminders (
    id       INTEGER PRIMARY KEY,
    job_id   INTEGER NOT NULL,
    due      INTEGER NOT NULL,
    text     TEXT    NOT NULL,
    creator  INTEGER NOT NULL,
    person   INTEGER,
    address  TEXT    NOT NULL,
    audience INTEGER,
    UNIQUE (job_id, due)
);
