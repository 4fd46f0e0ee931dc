CREATE TABLE articles (
    number   INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    rules    INTEGER NOT NULL,
    versions BLOB NOT NULL,
    filing   BLOB NOT NULL,
    tokens   BLOB NOT NULL
);

-- The days that each article was published on or names. A retracted one has none, and no words.
CREATE TABLE days (number INTEGER, day TEXT, PRIMARY KEY (number, day)) WITHOUT ROWID;

-- It is given finished tokens, which the ascii tokeniser only has to split at spaces.
CREATE VIRTUAL TABLE words USING fts5(tokens, content='', tokenize='ascii');

CREATE TABLE progress (caught_up_at REAL NOT NULL);
INSERT INTO progress VALUES (0);
