// Command worker is yore's side of the benchmark of encoders. It runs the model in the folder that it is given, and
// answers each line of JSON with one.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"github.com/yore/yore/internal/embed/bert"
)

type request struct {
	Question string // if there is one, the texts are scored and not embedded
	Texts    []string
	Limit    int
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: worker FOLDER")
	}
	if err := serve(context.Background(), os.Args[1]); !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, folder string) error {
	model, err := bert.Open(folder)
	if err != nil {
		return err
	}
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); ; {
		var r request
		if err := in.Decode(&r); err != nil {
			return err
		}
		var answer any
		if r.Question != "" {
			answer, err = model.Score(ctx, r.Question, r.Texts, r.Limit)
		} else {
			answer, err = model.Embed(ctx, r.Texts, r.Limit)
		}
		if err != nil {
			return err
		}
		if err := out.Encode(answer); err != nil {
			return err
		}
	}
}
