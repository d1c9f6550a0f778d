package prose

var (
	supposing = NewCues(`if|unless|whether|maybe|perhaps|possibly|probably|hypothetically|ideally|someday|one day|
		eventually|supposedly|apparently|allegedly|in case|as soon as|for example|for instance|eg|rumour|rumor|myth|
		not true|not sure|in theory|on paper|dreamt|dreamed|imagine|suppose|assuming|lets say|according to|reportedly`)
	// planning marks a heading, a lead or a label over things that are not so yet.
	planning = NewCues(`todo|todos|to do|next|plan|plans|planned|proposal|proposals|proposed|idea|ideas|option|options|
		alternative|alternatives|suggestion|suggestions|future|roadmap|backlog|question|questions|goal|goals|example|
		examples|rejected|follow up|follow ups|action items|wishlist|considered|criteria|requirements|definition of done|
		expected|desired|target state|okrs|objectives|agenda|draft|template|rfc|fixme|remaining|tomorrow|given|risks`)
	// elsewhere marks a trial, or a system of somebody else's.
	elsewhere = NewCues(`a branch|this branch|that branch|my branch|feature branch|_ branch|spike|throwaway|unmerged|
		a fork|my fork|their fork|prototype|experiment|experimental branch|as a test|proof of concept|poc|drill|dry run|
		a demo|the demo|tutorial|playground|last job|previous job|old job|last company|previous company|old company|
		previous employer|former employer|side project|another project|other project|another team|other team|competitor|
		competitors|customers repo|clients repo|the customers|a customers|the clients|a clients|their repo|their stack`)
)

// IsSupposed reports whether s is a question, a condition, a guess or hearsay.
func (s *Sentence) IsSupposed() bool { return s.IsQuestion() || s.Words.Has(supposing) }

// IsPlanned reports whether s is a task, or stands under a heading, a lead or a label of plans.
func (s *Sentence) IsPlanned() bool { return s.IsTask() || s.isUnder(planning) }

// IsElsewhere reports whether s, or what it stands under, tells of a trial or of somebody else's system.
func (s *Sentence) IsElsewhere() bool { return s.Words.Has(elsewhere) || s.isUnder(elsewhere) }

func (s *Sentence) isUnder(cues Cues) bool {
	const longest = 200
	label, _ := s.Label()
	for _, over := range []string{s.Heading, s.Lead, label, s.Sublead()} {
		if over != "" && WordsOf(over[:min(len(over), longest)]).Has(cues) {
			return true
		}
	}
	return false
}
