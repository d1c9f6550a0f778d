package server

// routes lists the API.
func (s *server) routes() []route {
	return []route{
		get("/healthz", "Say that the server is up", s.health).public(),
		get("/openapi.json", "Describe this API", s.describe).public(),

		post("/v1/episodes", "Save one episode or an array of them, all or none", s.remember),
		post("/v1/recall", "Find the facts and passages that answer a question", inView(s, s.recall)),

		get("/v1/facts", "List what holds", inView(s, s.facts)),
		get("/v1/history", "Show how an entity changed over time", inView(s, s.history)),
		get("/v1/neighbors", "List the facts around an entity", inView(s, s.neighbors)),
		get("/v1/path", "Find how two entities are connected", inView(s, s.path)),
		get("/v1/diff", "Show what changed between two times", inView(s, s.diff)),
		get("/v1/why", "Show where a fact came from, and what ended it", inView(s, s.why)),
		get("/v1/show", "Show a passage, a fact or an episode in its surroundings", inView(s, s.show)),
		get("/v1/about", "Show one page on an entity", inView(s, s.about)),
		get("/v1/context", "Give the briefing for the start of a session", inView(s, s.briefing)),
		get("/v1/graph", "Give a bounded neighbourhood to draw, with its communities", inView(s, s.overview)),
		get("/v1/stats", "Count what is remembered", inView(s, s.stats)),
		get("/v1/scopes", "List the scopes", inView(s, s.scopes)),
		get("/v1/export", "Write the graph for other tools", inView(s, s.export)),

		post("/v1/retract", "Say that a fact or an episode was wrong", inView(s, byID(s.memory.Retract))),
		post("/v1/restore", "Undo a retraction", inView(s, byID(s.memory.Restore))),
		post("/v1/correct", "Give a fact the value that it should have had", inView(s, s.correct)),
		post("/v1/merge", "Say that two names are one entity", inView(s, s.merge)),
		post("/v1/split", "Make an alias an entity of its own again", inView(s, s.split)),
		post("/v1/purge", "Erase episodes, an entity or a scope for good", inView(s, s.purge)),

		get("/v1/review", "List what awaits a decision", inView(s, s.review)),
		post("/v1/review/accept", "Do what an item proposes", inView(s, byID(s.memory.Accept))),
		post("/v1/review/dismiss", "Take an item out of the queue, and change no fact", inView(s, byID(s.dismiss))),
	}
}
