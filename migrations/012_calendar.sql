-- At most one row: where the home is, for the weather.
CREATE TABLE home_location (
    coordinates TEXT NOT NULL
);

-- At most one row: the account's one calendar that is shared while the settings name none.
CREATE TABLE calendar_choice (
    href TEXT NOT NULL
);

-- The calendars that the settings named when the account was last read.
CREATE TABLE named_calendars (
    href TEXT PRIMARY KEY,
    name TEXT NOT NULL
) WITHOUT ROWID;

-- What the owner has been told about the account.
CREATE TABLE calendar_notices (
    name    TEXT PRIMARY KEY,
    subject TEXT NOT NULL
) WITHOUT ROWID;

-- The lunar series that the server may not have in the form that phones read.
CREATE INDEX calendar_unsent_lunar ON calendar_events (shelf)
WHERE instr(ics, 'X-U1Z-LUNAR:') AND NOT instr(ics, 'X-U1Z-LUNAR-SENT:');

-- For finding an event by its UID alone.
DROP INDEX calendar_events_by_uid;
CREATE INDEX calendar_events_by_uid ON calendar_events (uid, shelf);
