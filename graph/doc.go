// Package graph keeps yore's log and the bitemporal graph that is derived from it.
//
// The log is the only source of truth: episodes, the readings that extractors made of them, and corrections. Each
// commit appends [Record]s and brings the derived rows up to date:
//
//	records of an episode ─▶ dossier ─▶ statements ─▶ pages of a slot ─▶ timeline ─▶ facts
//	                            └─────▶ passages
//
// Every step is a function of a set, so the order in which records arrive does not change the graph. A row that
// changes keeps what it said before, with the knowledge time for which it said so.
//
// A [Graph] works on a [Store], which only keeps rows and finds them. Reads go through a [Slice]: the graph as one
// [View] sees it.
package graph
