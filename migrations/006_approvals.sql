CREATE TABLE approved_hosts (
    host  TEXT NOT NULL,
    whose TEXT NOT NULL, -- 'household', or the id of the member who approved it in a DM
    PRIMARY KEY (host, whose)
) WITHOUT ROWID;

-- Entries of pass that were handed out. They are read again after a restart, to be redacted.
CREATE TABLE used_passwords (
    name TEXT PRIMARY KEY
) WITHOUT ROWID;
