// Package review queues the decisions that the rules leave to the user, and carries out the answers.
//
// The queue is not stored: [List] works it out from the facts in view, less what the log has already answered.
package review
