// Package graph is yore's model, and the contract of a store.
//
// The log is the only source of truth: episodes, the readings that extractors made of them, and corrections, each a
// [Record]. From it follow the rows of a bitemporal graph, which a [View] sees as [Fact]s and [Passage]s. A [Store]
// only keeps records and rows, and finds them.
//
// What acts on the model lies in four packages, each of which imports only those before it: derive turns records into
// rows, read answers from one view, write commits to the log, and review queues what is left to the user. They promise
// nothing to programs outside this module.
package graph
