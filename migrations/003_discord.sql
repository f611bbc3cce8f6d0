-- One row, written before each connection. Its times are by Discord's clock.
CREATE TABLE discord_connections (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    first_at      INTEGER NOT NULL, -- nothing older is answered
    paid_up_until INTEGER NOT NULL  -- each connection moves it on; far ahead means too many of late
);

-- The channels where someone has written. All up to `heard` has been dealt with, and so has all in `accepted`.
CREATE TABLE discord_channels (
    channel_id TEXT PRIMARY KEY,
    heard      INTEGER NOT NULL
) WITHOUT ROWID;
