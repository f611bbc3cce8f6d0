CREATE TABLE approved_hosts (
    host  TEXT NOT NULL,
    whose TEXT NOT NULL, -- 'household', or the id of the member who approved it in a DM
    PRIMARY KEY (host, whose)
) WITHOUT ROWID;
