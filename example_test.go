package yore_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/yore/yore"
)

func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "yore"))
	defer func() { _ = os.RemoveAll(dir) }()
	memory := yore.Open(filepath.Join(dir, "yore.db"), yore.Options{Extractor: yore.Rules})

	summaries := strings.NewReader(`
{"at": "2023-05-01", "text": "Atlas runs on Python 3.9."}
{"at": "2024-08-20", "text": "We upgraded Atlas to Python 3.12."}`)
	must(memory.Ingest(ctx, yore.WriteOptions{}, yore.FromReader(summaries, "summaries")))

	question := yore.Request{Query: "what does Atlas run on?", Kind: "fact"}
	now := must(memory.Recall(ctx, yore.View{}, question))
	then := must(memory.Recall(ctx, yore.View{AsOf: must(yore.ParseDate("2023"))}, question))
	fmt.Println(now[0].Fact.Object)
	fmt.Println(then[0].Fact.Object)
	// Output:
	// Python 3.12
	// Python 3.9
}

func ExampleMemory_History() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "yore"))
	defer func() { _ = os.RemoveAll(dir) }()
	memory := yore.Open(filepath.Join(dir, "yore.db"), yore.Options{})

	// The order of arrival does not matter.
	for year, city := range map[string]string{"2019": "Graz", "2022": "Turku"} {
		claim := yore.Claim{Subject: "Noor", Predicate: "lives_in", Object: city, From: must(yore.ParseDate(year))}
		must(memory.Assert(ctx, yore.Assertion{Claim: claim}, yore.WriteOptions{}))
	}
	for _, fact := range must(memory.History(ctx, yore.View{}, yore.Filter{Entity: "Noor"})) {
		fmt.Printf("%s: %s\n", fact.Text(), fact.Status)
	}
	// Output:
	// Noor lives in Graz: deprecated
	// Noor lives in Turku: current
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
