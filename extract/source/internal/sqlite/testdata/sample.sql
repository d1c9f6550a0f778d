-- `sqlite3 < sample.sql` makes sample.db and its log, as a program that is still running has them.
.open --new sample.db
.dbconfig no_ckpt_on_close on
PRAGMA page_size = 512;
PRAGMA journal_mode = WAL;
CREATE TABLE "t" (
  id INTEGER PRIMARY KEY, -- a comment, with a comma
  [N] DECIMAL(10, 2) CHECK (n NOT IN ('a,b', ')')),
  "words" TEXT,
  UNIQUE (id)
);
WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 60)
INSERT INTO t SELECT i, (1 << (i - 1)) * (1 - 2 * (i % 2)), printf('%.*c', i * i / 3 + 1, 'é') FROM c;
PRAGMA wal_checkpoint(TRUNCATE);
ALTER TABLE t ADD COLUMN late TEXT;
DELETE FROM t WHERE id = 7;
INSERT INTO t VALUES (1000, 0.5, NULL, 'logged');
