-- Made-up rows in the columns of claude-mem 13 that are read. `sqlite3 claude-mem.db < claude-mem.sql` makes the file.
PRAGMA page_size = 512;
CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, content_session_id TEXT, memory_session_id TEXT, project TEXT);
CREATE TABLE user_prompts (id INTEGER PRIMARY KEY, content_session_id TEXT, prompt_text TEXT, created_at TEXT);
CREATE TABLE observations (id INTEGER PRIMARY KEY, project TEXT, text TEXT, type TEXT, title TEXT, subtitle TEXT,
  facts TEXT, narrative TEXT, files_modified TEXT, created_at TEXT, merged_into_project TEXT);
CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, project TEXT, request TEXT, learned TEXT, next_steps TEXT,
  created_at TEXT);
INSERT INTO sdk_sessions VALUES (1, 's1', 'm1', 'kiln');
INSERT INTO user_prompts VALUES (1, 's1', 'Pick a queue.', '2025-03-10T09:00:00.000Z'),
  (2, 's1', '<task-notification>done</task-notification>', '2025-03-10T09:00:30.000Z');
INSERT INTO observations VALUES
  (1, 'kiln/queue-branch', NULL, 'decision', 'Queue chosen', NULL, '["The kiln uses NATS"]', 'Kafka was too heavy.',
    '["/src/kiln/queue.go"]', '2025-03-10T09:01:00.000Z', NULL),
  (2, 'old', 'Glazes dry slowly.', 'discovery', NULL, NULL, NULL, NULL, '[]', '2025-03-11T09:00:00.000Z', 'glaze');
INSERT INTO session_summaries VALUES (1, 'kiln', 'Pick a queue', '', 'Write the consumer', '2025-03-10T09:02:00.000Z');
