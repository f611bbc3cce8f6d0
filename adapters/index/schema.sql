CREATE TABLE documents (
    id         INTEGER PRIMARY KEY,
    collection TEXT    NOT NULL,
    key        BLOB    NOT NULL, -- a path, or a conversation's id
    stamp      TEXT    NOT NULL, -- differs whenever the original does
    began      INTEGER NOT NULL, -- of a conversation; a file has its `time` here too
    time       INTEGER NOT NULL,
    stale      INTEGER NOT NULL, -- it waits to be read, and is not found meanwhile
    problem    TEXT,             -- why its text could not be read
    scan       INTEGER NOT NULL DEFAULT 0, -- the text in its pictures: 0 none, 1 pending, 2 read
    UNIQUE (collection, key)
);
CREATE INDEX stale_documents ON documents (collection) WHERE stale;
CREATE INDEX pending_scans ON documents (collection) WHERE scan = 1;
CREATE INDEX unreadable_documents ON documents (collection) WHERE problem IS NOT NULL;

-- The id is the document's times 65536, plus the section's number, so matches are filtered without reading their text.
CREATE TABLE sections (
    id    INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    text  TEXT NOT NULL
);
-- Counting the sections reads this, not their text.
CREATE INDEX section_ids ON sections (id);

-- The terms of each section, under its id.
CREATE VIRTUAL TABLE terms USING fts5 (held, content = '', tokenize = ascii);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (terms, row);
-- Merging eight segments at a time, not four, rewrites a large index less often.
INSERT INTO terms (terms, rank) VALUES ('automerge', 8);
