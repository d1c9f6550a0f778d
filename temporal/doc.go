// Package temporal is yore's model of time: instants, intervals, partial dates, the date phrases of prose, and the
// rules that turn claims into a timeline.
//
// It is pure. It reads no clock, does no I/O, and knows values only as opaque keys, so a timeline depends on nothing
// but the set of its claims: [Resolve] finds how long each claim holds, and [Join] makes facts of those that restate
// each other.
package temporal
