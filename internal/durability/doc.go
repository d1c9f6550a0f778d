// Package durability has only tests. They kill, crowd, starve and interrupt the yore binary, and look at what is left.
// docs/design.md lists the promises, and each test names the variables that make it longer.
package durability
