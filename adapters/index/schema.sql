CREATE TABLE documents (
    id      INTEGER PRIMARY KEY,
    shelf   TEXT    NOT NULL,
    key     BLOB    NOT NULL, -- a path, or a conversation's id
    stamp   TEXT    NOT NULL, -- differs whenever the original does
    time    INTEGER NOT NULL,
    stale   INTEGER NOT NULL, -- it waits to be read, and is not found meanwhile
    problem TEXT,             -- why its text could not be read
    UNIQUE (shelf, key)
);
CREATE INDEX stale_documents ON documents (shelf) WHERE stale;
CREATE INDEX unreadable_documents ON documents (shelf) WHERE problem IS NOT NULL;

-- The id is the document's times 65536, plus the section's number, so matches are filtered without reading their text.
CREATE TABLE sections (
    id    INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    text  TEXT NOT NULL
);

-- The terms of each section, in the form that postings.rs gives them.
CREATE VIRTUAL TABLE terms USING fts5 (held, content = '', detail = none, tokenize = "ascii tokenchars ':'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (terms, row);
CREATE VIRTUAL TABLE postings USING fts5vocab (terms, instance);
-- Merging eight segments at a time, not four, rewrites a large index less often.
INSERT INTO terms (terms, rank) VALUES ('automerge', 8);

CREATE TABLE speakers (
    member  TEXT NOT NULL,
    channel TEXT NOT NULL,
    PRIMARY KEY (member, channel)
) WITHOUT ROWID;
