package server

import "github.com/yore/yore"

// routes lists the API of the memory. It knows no server, so that an operation has only its caller's memory.
func routes() []route {
	return []route{
		post("/v1/episodes", "Save one episode or an array of them, all or none", (*caller).remember),
		post("/v1/recall", "Find the facts and passages that answer a question", inView((*caller).recall)),

		get("/v1/facts", "List what holds", inView((*caller).facts)),
		get("/v1/history", "Show how an entity changed over time", inView((*caller).history)),
		get("/v1/neighbors", "List the facts around an entity", inView((*caller).neighbors)),
		get("/v1/path", "Find how two entities are connected", inView((*caller).path)),
		get("/v1/diff", "Show what changed between two times", inView((*caller).diff)),
		get("/v1/why", "Show where a fact came from, and what ended it", inView((*caller).why)),
		get("/v1/show", "Show a passage, a fact or an episode in its surroundings", inView((*caller).show)),
		get("/v1/about", "Show one page on an entity", inView((*caller).about)),
		get("/v1/context", "Give the briefing for the start of a session", inView((*caller).briefing)),
		get("/v1/graph", "Give a bounded neighbourhood to draw, with its communities", inView((*caller).overview)),
		get("/v1/stats", "Count what is remembered", inView((*caller).stats)),
		get("/v1/scopes", "List the scopes", inView((*caller).scopes)),
		get("/v1/export", "Write the graph for other tools", inView((*caller).export)),

		post("/v1/retract", "Say that a fact or an episode was wrong", byID((*yore.Memory).Retract)),
		post("/v1/restore", "Undo a retraction", byID((*yore.Memory).Restore)),
		post("/v1/correct", "Give a fact the value that it should have had", inView((*caller).correct)),
		post("/v1/merge", "Say that two names are one entity", inView((*caller).merge)),
		post("/v1/split", "Make an alias an entity of its own again", inView((*caller).split)),
		post("/v1/purge", "Erase episodes, an entity or a scope for good", inView((*caller).purge)),

		get("/v1/review", "List what awaits a decision", inView((*caller).review)),
		post("/v1/review/accept", "Do what an item proposes", byID((*yore.Memory).Accept)),
		post("/v1/review/dismiss", "Take an item out of the queue, and change no fact", inView((*caller).dismiss)),

		get("/v1/audit", "List who wrote, corrected or purged what", (*caller).audit),
		get("/v1/whoami", "Say whose token this is, and what it may do", (*caller).whoami),
	}
}
