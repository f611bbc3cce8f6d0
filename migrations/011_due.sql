-- The messages that a later post can edit, such as the copies of a shared reminder.
CREATE TABLE sent_posts (
    id         INTEGER PRIMARY KEY,
    key        TEXT    NOT NULL,
    channel_id TEXT    NOT NULL,
    message_id INTEGER NOT NULL
);
CREATE INDEX sent_posts_by_key ON sent_posts (key);
