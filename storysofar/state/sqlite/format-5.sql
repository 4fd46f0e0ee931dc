ALTER TABLE stories RENAME COLUMN owed TO revision_floor;
ALTER TABLE stories ADD COLUMN decisions INTEGER NOT NULL DEFAULT 0;

CREATE TABLE decisions (
    story TEXT NOT NULL, position INTEGER NOT NULL, body BLOB NOT NULL,
    PRIMARY KEY (story, position)
);
