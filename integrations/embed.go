// Package integrations holds the plugins that connect agent hosts to yore.
package integrations

import "embed"

// FS has a folder for each plugin: claude-code (which also serves Codex), opencode and openclaw.
//
//go:embed all:claude-code opencode openclaw
var FS embed.FS
