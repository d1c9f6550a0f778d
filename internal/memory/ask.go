package memory

import (
	"cmp"
	"context"
	"fmt"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

// askBudget is the tokens of evidence that leave room in a small model's window for their labels and the reply.
const askBudget = llm.Window * 3 / 8

// An Answer is what a language model made of what memory holds on a question.
type Answer struct {
	Known     bool       `json:"known"`           // false if nothing was recalled, or the reply cited none of it
	Text      string     `json:"answer"`          // with marks such as [1]; empty unless Known
	Citations []Citation `json:"citations"`       // in the order of their numbers
	Recalled  int        `json:"recalled"`        // how many results the model was given
	Model     string     `json:"model,omitempty"` // empty if none was asked
}

// A Citation is a result that an answer refers to by its number.
type Citation struct {
	Number int `json:"number"`
	query.Result
}

// Ask recalls what bears on a question, and has the language model answer from that alone. If nothing does, it needs no
// model. Each citation is of something that the model was given; that it bears the answer out is not checked.
func (m *Memory) Ask(ctx context.Context, view ops.View, req query.Request) (Answer, error) {
	req.Budget = cmp.Or(req.Budget, askBudget)
	results, err := ops.Recall.Call(ctx, m, view, ops.RecallIn(req))
	if err != nil || len(results) == 0 {
		return Answer{Citations: []Citation{}}, err
	}
	model, err := m.Models().LLM(ctx)
	if err != nil {
		return Answer{}, err
	}
	chat, err := model.Open(ctx)
	if err != nil {
		return Answer{}, err
	}
	question := m.Redaction().Text(req.Query)
	reply, err := chat.Reply(ctx, llm.Request{Messages: askPrompt(question, m.Resolve(view).AsOf, results)})
	if err != nil {
		return Answer{}, fmt.Errorf("asking %s: %w", model.Name(), err)
	}
	answer := readAnswer(reply, results)
	answer.Recalled, answer.Model = len(results), model.Name()
	return answer, nil
}
