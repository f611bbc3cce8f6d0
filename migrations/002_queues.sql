ALTER TABLE conversations ADD COLUMN place TEXT NOT NULL DEFAULT '{}';
ALTER TABLE conversations ADD COLUMN tools TEXT NOT NULL DEFAULT '[]';
-- An ended conversation is never continued, whatever the clock does.
ALTER TABLE conversations ADD COLUMN ended INTEGER NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX conversations_running ON conversations (channel_id) WHERE NOT ended;
CREATE INDEX conversations_by_channel ON conversations (channel_id, id);

-- Messages that are not answered yet.
CREATE TABLE inbox (
    channel_id TEXT    NOT NULL,
    message_id INTEGER NOT NULL,
    message    TEXT    NOT NULL,
    taken      INTEGER NOT NULL DEFAULT 0, -- it is in the transcript
    crashes    INTEGER NOT NULL DEFAULT 0,
    paused     INTEGER NOT NULL DEFAULT 0, -- nothing is at work on it, so a crash does not count
    PRIMARY KEY (channel_id, message_id)
) WITHOUT ROWID;

-- Messages that were ever accepted, so that a repeat is not.
CREATE TABLE accepted (
    channel_id TEXT    NOT NULL,
    message_id INTEGER NOT NULL,
    PRIMARY KEY (channel_id, message_id)
) WITHOUT ROWID;

-- No history up to this message is loaded as context.
CREATE TABLE history_floors (
    channel_id TEXT PRIMARY KEY,
    message_id INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE outbox (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    address TEXT NOT NULL,
    post    TEXT NOT NULL,
    nonce   TEXT NOT NULL DEFAULT (lower(hex(randomblob(12))))
);
CREATE INDEX outbox_by_address ON outbox (address, id);

CREATE TABLE outbox_files (
    letter_id INTEGER NOT NULL REFERENCES outbox (id) ON DELETE CASCADE,
    name      TEXT    NOT NULL,
    bytes     BLOB    NOT NULL
);
CREATE INDEX outbox_files_by_letter ON outbox_files (letter_id);

-- The last post that arrived at each address.
CREATE TABLE deliveries (
    address    TEXT PRIMARY KEY,
    message_id INTEGER NOT NULL
) WITHOUT ROWID;

-- What u1z posted in a channel outside its conversation, until the next turn there.
CREATE TABLE asides (
    channel_id TEXT    NOT NULL,
    message_id INTEGER NOT NULL,
    text       TEXT    NOT NULL,
    PRIMARY KEY (channel_id, message_id)
) WITHOUT ROWID;

CREATE TABLE people (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    standing TEXT NOT NULL
);

-- Nothing from before the last restore is answered or fired.
CREATE TABLE restores (restored_at INTEGER NOT NULL);
