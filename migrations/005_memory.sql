CREATE INDEX conversations_to_memorize ON conversations (id) WHERE ended AND NOT memorized;

-- The last night on which some memory was over its limit. At most one row.
CREATE TABLE compression (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    night TEXT NOT NULL
);
