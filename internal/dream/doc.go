// Package dream consolidates memory between sessions. It reads the graph and proposes ordinary episodes, each of
// which cites what it was derived from. It never alters a fact, and never reads what it derived itself.
package dream
