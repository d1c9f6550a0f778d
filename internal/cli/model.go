package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) model() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "model",
		Short:   "Fetch and list the models that search by meaning",
		Example: `  yore model pull`,
		Args:    cobra.NoArgs,
		RunE:    a.listModels,
	}
	cmd.AddCommand(a.pullModels(), &cobra.Command{
		Use:   "list",
		Short: "List the models that yore can fetch, and which are in use",
		Args:  between(0, 0),
		RunE:  a.listModels,
	})
	return cmd
}

func (a *app) listModels(*cobra.Command, []string) error {
	memory, err := a.open()
	if err != nil {
		return err
	}
	models := memory.LocalModels()
	err = a.printModels(models)
	if !a.json && !slices.ContainsFunc(models, func(m yore.LocalModel) bool { return m.Installed }) {
		a.hint("To search by meaning as well as by words, run yore model pull.")
	}
	return err
}

func (a *app) pullModels() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [NAME...]",
		Short: "Download an embedder and a reranker from Hugging Face",
		Long:  "Download models into the folder YORE_MODELS, unless they are there and whole.",
		Example: `  yore model pull
  yore model pull e5-small-v2`,
		Args: between(0, math.MaxInt),
	}
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		memory, err := a.open()
		if err != nil {
			return err
		}
		var pulled []yore.LocalModel
		_, err = a.watch(func(observer yore.Observer) (_ yore.Receipt, err error) {
			pulled, err = memory.PullModels(cmd.Context(), observer, names...)
			return yore.Receipt{}, err
		})
		if len(pulled) > 0 {
			err = cmp.Or(err, a.printModels(pulled))
		}
		if err == nil && !a.json {
			a.hint("To embed the text that is already saved, run yore extract.")
		}
		return err
	}
	return cmd
}

func (a *app) printModels(models []yore.LocalModel) error {
	if a.json {
		return a.out.json(map[string]any{"models": models})
	}
	rows := make([][]cell, len(models))
	for i, m := range models {
		state := styled(dim, "not installed")
		if m.InUse {
			state = styled(green, "in use")
		} else if m.Installed {
			state = styled(plain, "installed")
		}
		size := fmt.Sprintf("%.0f MB", float64(m.Bytes)/1e6)
		rows[i] = []cell{styled(bold, m.Name), styled(plain, m.Role), styled(dim, size), state}
	}
	a.out.table(rows)
	return nil
}

// warnOnce returns a function that prints a warning unless it repeats the last, as it would for each of a batch.
func (a *app) warnOnce() func(error) {
	var (
		mu   sync.Mutex
		last string
	)
	return func(err error) {
		mu.Lock()
		defer mu.Unlock()
		if err.Error() != last {
			last = err.Error()
			a.log.problem(yellow, "warning:", err)
		}
	}
}
