package embed

import "slices"

// A Role is what a model is for.
type Role string

// The roles.
const (
	Embeds  Role = "embedder"
	Reranks Role = "reranker"
)

// A Model is a published model that runs in this process.
type Model struct {
	Name       string
	Repository string // on Hugging Face
	Role       Role

	tokens                        int // how much of a text it reads
	questionPrefix, passagePrefix string
	files                         []file
}

// A file is pinned by its checksum, so that a model's name always means the same vectors.
type file struct {
	name   string
	size   int64
	sha256 string
}

// Models lists the models that yore can fetch. The first of each kind is the default.
var Models = []Model{
	{
		Name: "all-MiniLM-L6-v2", Repository: "sentence-transformers/all-MiniLM-L6-v2", Role: Embeds, tokens: 256,
		files: []file{
			{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
			{"vocab.txt", 231508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
			{"model.safetensors", 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
		},
	},
	{
		Name: "e5-small-v2", Repository: "intfloat/e5-small-v2", Role: Embeds, tokens: 256,
		questionPrefix: "query: ", passagePrefix: "passage: ",
		files: []file{
			{"config.json", 615, "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f"},
			{"vocab.txt", 231508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
			{"model.safetensors", 133466304, "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"},
		},
	},
	{
		Name: "ms-marco-MiniLM-L6-v2", Repository: "cross-encoder/ms-marco-MiniLM-L6-v2", Role: Reranks, tokens: 256,
		files: []file{
			{"config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"},
			{"vocab.txt", 231508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
			{"model.safetensors", 90870598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
		},
	},
}

// Find returns the model that has a name.
func Find(name string) (Model, bool) {
	i := slices.IndexFunc(Models, func(m Model) bool { return m.Name == name })
	if i < 0 {
		return Model{}, false
	}
	return Models[i], true
}

// Names lists the models that have one of the roles.
func Names(roles ...Role) (names []string) {
	for _, m := range Models {
		if slices.Contains(roles, m.Role) {
			names = append(names, m.Name)
		}
	}
	return names
}

// Size returns how many bytes m's files have.
func (m Model) Size() (size int64) {
	for _, f := range m.files {
		size += f.size
	}
	return size
}
