ALTER TABLE people ADD COLUMN child INTEGER NOT NULL DEFAULT 0;

-- Who can view each channel, as last learnt.
CREATE TABLE channels (
    id              TEXT PRIMARY KEY,
    viewers         TEXT    NOT NULL DEFAULT '"unknown"', -- JSON
    has_been_closed INTEGER NOT NULL DEFAULT 0,
    is_out_of_reach INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

INSERT INTO channels (id) SELECT DISTINCT substr(scope, 9) FROM conversations WHERE scope LIKE 'channel/%';

-- Only Discord knows which of them are closed. What was made in one becomes its own when that is first learnt.
CREATE TABLE unsorted_channels (id TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO unsorted_channels SELECT id FROM channels;

-- Memorising would drop the calls by which that is told, so these keep theirs until every channel is sorted.
CREATE TABLE unsorted_conversations (id INTEGER PRIMARY KEY REFERENCES conversations (id) ON DELETE CASCADE);
INSERT INTO unsorted_conversations
SELECT id FROM conversations WHERE NOT memorized AND EXISTS (SELECT 1 FROM unsorted_channels);

ALTER TABLE approved_hosts RENAME COLUMN whose TO audience;
UPDATE approved_hosts SET audience = 'user/' || audience WHERE audience != 'household';

-- Changes that wait for approval, with one row for each question.
CREATE TABLE approval_requests (
    id      TEXT NOT NULL UNIQUE,
    request TEXT NOT NULL -- JSON
);
