package names

import "sync"

// Aliases returns the built-in table from a folded alias to its folded canonical name. Callers must not change it.
//
// It holds only spellings that have one meaning: not "TS", "PG" or "ES".
func Aliases() map[string]string { return aliases() }

var aliases = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for canonical, spellings := range map[string][]string{
		".net":          {"dotnet"},
		"aws":           {"amazon web services"},
		"azure":         {"microsoft azure"},
		"c#":            {"csharp", "c sharp"},
		"c++":           {"cplusplus"},
		"elasticsearch": {"elastic search"},
		"gcp":           {"google cloud", "google cloud platform"},
		"go":            {"golang"},
		"javascript":    {"js"},
		"kafka":         {"apache kafka"},
		"kubernetes":    {"k8s"},
		"macos":         {"mac os", "mac os x", "os x", "osx"},
		"mongodb":       {"mongo"},
		"neovim":        {"nvim"},
		"new york city": {"nyc"},
		"next.js":       {"nextjs"},
		"node":          {"node.js", "nodejs", "node js"},
		"postgresql":    {"postgres", "pgsql"},
		"rabbitmq":      {"rabbit mq"},
		"react":         {"react.js", "reactjs"},
		"s3":            {"amazon s3", "aws s3"},
		"sql server":    {"mssql", "microsoft sql server"},
		"sqlite":        {"sqlite3"},
		"tailwind":      {"tailwind css", "tailwindcss"},
		"vs code":       {"vscode", "visual studio code"},
		"vue":           {"vue.js", "vuejs"},
	} {
		for _, spelling := range spellings {
			table[spelling] = canonical
		}
	}
	return table
})
