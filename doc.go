// Package yore is long-term memory for AI agents that knows when things were true.
//
// It keeps the text that it is given, reads facts out of it, and places each fact on a timeline. A fact that is
// contradicted is deprecated, never deleted, so any question can be asked of any moment. Text is on disk and
// searchable before an extractor sees it: a model that is down delays facts and loses nothing.
//
// # Basics
//
// There are four types to know. A [Memory] is one store. An [Episode] is something that was said: a summary, a note
// or an exchange of a conversation. A [Fact] is a subject, a predicate and an object, with the time for which it holds
// and the words that it came from. A [View] chooses the scopes and the times that a read sees; its zero value is here
// and now.
//
// Write with [Memory.Remember], [Memory.Ingest], [Memory.Assert] and [Memory.End]. Ask with [Memory.Recall], list with
// [Memory.Facts] and [Memory.History], and walk with [Memory.Neighbors] and [Memory.Path].
//
// # Caveats
//
// A Memory holds its file only for the length of one read or one commit, so there is nothing to close, and any number
// of goroutines and processes may share a store. In return, a long call such as Ingest is many commits: if it fails
// or is cancelled, its [Receipt] counts what was kept, and the same call again completes the job.
//
// [Open] also takes the URL of a PostgreSQL database or of a team's server. Call [Memory.Close] on such a Memory.
//
// The package reads no settings file and none of yore's environment variables: its set-up is in [Options]. The
// database driver reads PostgreSQL's usual ones, such as PGPASSWORD.
package yore
