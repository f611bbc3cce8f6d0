-- Ids are never used twice, because buttons hold them.
CREATE TABLE lists (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    name  TEXT NOT NULL,
    key   TEXT NOT NULL, -- the name, whatever its case, spacing and Unicode form
    owner INTEGER        -- NULL: the household's
);
CREATE UNIQUE INDEX lists_by_key ON lists (key, ifnull(owner, -1));

CREATE TABLE list_items (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    list_id  INTEGER NOT NULL REFERENCES lists (id) ON DELETE CASCADE,
    text     TEXT    NOT NULL,
    key      TEXT    NOT NULL,
    added_by INTEGER NOT NULL,
    done_at  INTEGER,
    UNIQUE (list_id, key)
);
CREATE INDEX list_items_open ON list_items (list_id) WHERE done_at IS NULL;
