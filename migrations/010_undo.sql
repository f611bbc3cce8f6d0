-- Changes that can be put back.
CREATE TABLE changes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    kind        TEXT    NOT NULL, -- the feature that undoes it
    made_by     INTEGER NOT NULL,
    made_in     TEXT    NOT NULL, -- the address that got its receipt
    made_at     INTEGER NOT NULL,
    audience    TEXT    NOT NULL,
    adults_only INTEGER NOT NULL,
    summary     TEXT    NOT NULL,
    state       TEXT    NOT NULL, -- JSON, in the feature's own form
    receipt     INTEGER,          -- the first change of those that were shown together
    undone      INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX changes_by_time ON changes (made_at);
CREATE INDEX changes_by_author ON changes (made_by, made_in, id);
CREATE INDEX changes_by_receipt ON changes (receipt) WHERE receipt IS NOT NULL;

-- What happened elsewhere, for conversations' models. A note has an audience or a scope.
CREATE TABLE notes (
    id                  INTEGER PRIMARY KEY AUTOINCREMENT,
    audience            TEXT,
    scope               TEXT,
    text                TEXT    NOT NULL,
    outside             INTEGER NOT NULL,
    is_edit             INTEGER NOT NULL,
    media               TEXT    NOT NULL DEFAULT '[]', -- JSON
    except_conversation INTEGER,
    left_at             INTEGER NOT NULL
);
CREATE INDEX notes_by_time ON notes (left_at);

-- The last note that each channel's conversation has been through.
CREATE TABLE notes_read (
    channel_id TEXT PRIMARY KEY,
    note_id    INTEGER NOT NULL
) WITHOUT ROWID;

-- u1z's posts that carry words which strangers may have written.
CREATE TABLE outside_posts (
    channel_id TEXT    NOT NULL,
    message_id INTEGER NOT NULL,
    sender     INTEGER, -- the member who sent it as a message
    PRIMARY KEY (channel_id, message_id)
) WITHOUT ROWID;

-- A call that a crash cut off was known only by the words of its result.
UPDATE conversation_messages SET content = json_set(content, '$.end', 'interrupted')
WHERE conversation_id IN (SELECT id FROM conversations WHERE NOT ended)
  AND role = 'tool' AND content ->> 'text' LIKE 'This call was interrupted, and its outcome is unknown:%';
