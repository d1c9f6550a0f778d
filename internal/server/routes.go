package server

import "github.com/yore/yore"

// routes lists the API of the memory. It knows no server, so that an operation has only its caller's memory.
func routes() []route {
	return []route{
		post("/v1/episodes", "Save one episode or an array of them, all or none", (*caller).remember),
		post("/v1/ingest", "Save episodes that yore has read from files, all or none", (*caller).ingest),
		post("/v1/remind", "Give what a prompt calls for, and a session has not seen", inView((*caller).remind)),
		post("/v1/recall", "Find the facts and passages that answer a question", inView((*caller).recall)),

		get("/v1/facts", "List what holds", inView((*caller).facts)),
		get("/v1/history", "Show how an entity changed over time", inView((*caller).history)),
		get("/v1/neighbors", "List the facts around an entity", inView((*caller).neighbors)),
		get("/v1/path", "Find how two entities are connected", inView((*caller).path)),
		get("/v1/diff", "Show what changed between two times", inView((*caller).diff)),
		get("/v1/why", "Show where a fact came from, and what ended it", inView((*caller).why)),
		get("/v1/show", "Show a passage, a fact or an episode in its surroundings", inView((*caller).show)),
		get("/v1/episode", "Give one episode whole", inView((*caller).episode)),
		get("/v1/notes", "List the episodes that someone wrote as text", inView((*caller).notes)),
		get("/v1/pins", "List the pinned blocks", inView((*caller).pins)),
		get("/v1/rejected", "List the claims that a check refused", inView((*caller).rejected)),
		get("/v1/predicates", "List the predicates of the first scope", inView((*caller).predicates)),
		get("/v1/about", "Show one page on an entity", inView((*caller).about)),
		get("/v1/context", "Give the briefing for the start of a session", inView((*caller).briefing)),
		get("/v1/graph", "Give a bounded neighbourhood to draw, with its communities", inView((*caller).overview)),
		get("/v1/stats", "Count what is remembered", inView((*caller).stats)),
		get("/v1/scopes", "List the scopes", inView((*caller).scopes)),
		get("/v1/scopes/names", "List the scopes, and count nothing", (*caller).scopeNames),
		get("/v1/scopes/knowing", "Find the narrowest scope that knows a name", inView((*caller).scopeKnowing)),
		get("/v1/export", "Write the graph for other tools", inView((*caller).export)),

		post("/v1/retract", "Say that a fact or an episode was wrong", byID((*yore.Memory).Retract)),
		post("/v1/restore", "Undo a retraction", byID((*yore.Memory).Restore)),
		post("/v1/correct", "Give a fact the value that it should have had", inView((*caller).correct)),
		post("/v1/merge", "Say that two names are one entity", inView((*caller).merge)),
		post("/v1/split", "Make an alias an entity of its own again", inView((*caller).split)),
		post("/v1/predicates/declare", "Say whether a predicate has one value at a time", inView((*caller).declare)),
		post("/v1/predicates/fold", "Make a predicate another way to write a second", inView((*caller).fold)),
		post("/v1/scopes/move", "Move all of one scope into another", (*caller).moveScope),
		post("/v1/purge", "Erase episodes, an entity or a scope for good", inView((*caller).purge)),

		get("/v1/review", "List what awaits a decision", inView((*caller).review)),
		post("/v1/review/accept", "Do what an item proposes", byID((*yore.Memory).Accept)),
		post("/v1/review/dismiss", "Take an item out of the queue, and change no fact", inView((*caller).dismiss)),

		get("/v1/audit", "List who wrote, corrected or purged what", (*caller).audit),
		get("/v1/whoami", "Say whose token this is, and what it may do", (*caller).whoami),
	}
}
