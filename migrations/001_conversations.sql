-- Times are milliseconds since 1970 in UTC, here and in every later migration.
CREATE TABLE conversations (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    channel_id      TEXT    NOT NULL,
    scope           TEXT    NOT NULL, -- user/<id> or channel/<id>
    model           TEXT    NOT NULL,
    system_prompt   TEXT    NOT NULL,
    last_message_at INTEGER NOT NULL,
    memorized       INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX conversations_by_last_message ON conversations (last_message_at);

CREATE TABLE conversation_messages (
    id              INTEGER PRIMARY KEY,
    conversation_id INTEGER NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    role            TEXT    NOT NULL, -- user, assistant, tool or system
    content         TEXT    NOT NULL, -- a transcript entry, as JSON
    created_at      INTEGER NOT NULL
);
CREATE INDEX conversation_messages_by_time ON conversation_messages (conversation_id, created_at);
