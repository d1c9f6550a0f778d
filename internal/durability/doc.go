// Package durability has only tests. They kill, crowd, starve and interrupt the yore binary, and look at what is left.
// docs/durability.md lists the promises and the long forms.
package durability
