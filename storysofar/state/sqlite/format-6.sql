-- An answer has no stamp while it is held.
CREATE TABLE answers (
    story TEXT NOT NULL, body BLOB NOT NULL, stamp INTEGER,
    PRIMARY KEY (story, body)
) WITHOUT ROWID;
CREATE INDEX answers_by_stamp ON answers (story, stamp);

CREATE TABLE llm_usage (name TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE llm_progress (name TEXT PRIMARY KEY, body BLOB NOT NULL);
