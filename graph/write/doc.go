// Package write commits to the log: episodes, readings, corrections, imports and purges.
//
// Each [Commit] appends records and brings the derived rows up to date. What must change the past, such as a purge,
// replays the log into a fresh store.
package write
