// Package derive turns the records of the log into rows:
//
//	records of an episode ─▶ its state ─▶ resolved claims ─▶ pages ─▶ timeline ─▶ facts
//	                             └──────▶ passages
//
// Every step is a function of a set, so the order in which records arrive does not change the graph. A row that
// changes keeps what it said before, with the knowledge time for which it said so.
package derive
