-- An answer has no stamp while it is held.
CREATE TABLE answers (
    story TEXT NOT NULL, body BLOB NOT NULL, stamp INTEGER,
    PRIMARY KEY (story, body)
) WITHOUT ROWID;
CREATE INDEX answers_by_stamp ON answers (story, stamp);

CREATE TABLE llm_usage (name TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE llm_progress (name TEXT PRIMARY KEY, body BLOB NOT NULL);

CREATE TABLE discovery_commits (number INTEGER PRIMARY KEY, mark TEXT NOT NULL, body BLOB NOT NULL);
CREATE TABLE candidates (id TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE members (id TEXT PRIMARY KEY, candidate TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX members_by_candidate ON members (candidate);

CREATE TABLE wire_feeds (name TEXT PRIMARY KEY, body BLOB NOT NULL);
