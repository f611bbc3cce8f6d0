-- One row for each call to a model. Until it is answered, it has no tokens and an estimated cost.
-- Money is in billionths of a US dollar.
CREATE TABLE ledger (
    id              INTEGER PRIMARY KEY,
    at              INTEGER NOT NULL,
    day             TEXT    NOT NULL, -- the household's day whose budget paid
    conversation_id INTEGER,          -- NULL for background work
    model           TEXT    NOT NULL,
    input           INTEGER NOT NULL,
    cached          INTEGER NOT NULL,
    output          INTEGER NOT NULL,
    cost            INTEGER NOT NULL,
    priced          INTEGER NOT NULL  -- 0: the price is unknown, and the cost assumed
);
CREATE INDEX ledger_by_day ON ledger (day, conversation_id, cost);
CREATE INDEX ledger_by_conversation ON ledger (conversation_id);

CREATE TABLE budget_extensions (
    day       TEXT PRIMARY KEY,
    raised_to INTEGER NOT NULL
) WITHOUT ROWID;

-- What the owner has been told, so that it is once a day.
CREATE TABLE budget_notices (
    day  TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (day, name)
) WITHOUT ROWID;
