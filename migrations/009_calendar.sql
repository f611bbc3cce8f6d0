CREATE TABLE calendar_events (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    shelf         TEXT NOT NULL, -- household, user/<id> or subscription/<name>
    uid           TEXT NOT NULL,
    ics           TEXT NOT NULL,
    href          TEXT, -- where the original is, if this is a copy
    etag          TEXT,
    alert_to      TEXT,
    alert_member  TEXT,
    alerted_until INTEGER,
    alert_due     INTEGER
);
CREATE INDEX calendar_events_by_uid ON calendar_events (shelf, uid);
CREATE UNIQUE INDEX calendar_originals ON calendar_events (shelf, uid) WHERE href IS NULL;
CREATE UNIQUE INDEX calendar_copies ON calendar_events (shelf, href) WHERE href IS NOT NULL;
CREATE INDEX calendar_alerts ON calendar_events (alert_due) WHERE alert_due IS NOT NULL;

-- When events happen. A short span that touches some days ends soon after them, so few are looked at.
CREATE TABLE calendar_spans (
    long     INTEGER NOT NULL,
    ends     INTEGER NOT NULL,
    starts   INTEGER NOT NULL,
    event_id INTEGER NOT NULL REFERENCES calendar_events (id) ON DELETE CASCADE,
    PRIMARY KEY (long, ends, starts, event_id)
) WITHOUT ROWID;
CREATE INDEX calendar_spans_by_event ON calendar_spans (event_id);

-- The version of its source that a shelf is a whole copy of.
CREATE TABLE calendar_versions (
    shelf   TEXT PRIMARY KEY,
    version TEXT NOT NULL
) WITHOUT ROWID;
