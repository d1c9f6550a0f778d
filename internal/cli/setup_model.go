package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/extract/agent"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/setup"
)

// chooseReader has an agent read for yore if the user says so, by --read-with or at the terminal.
func (a *app) chooseReader(ctx context.Context, r *setupRun, hosts []setup.Host) error {
	m, err := a.open()
	if err != nil {
		return err
	}
	name, _, _ := strings.Cut(r.readWith, ":")
	reader, named := agent.Find(name)
	switch {
	case r.readWith != "" && m.AtServer:
		return usagef("a server reads what it is sent by itself: leave out --read-with")
	case named && !reader.Installed():
		return fmt.Errorf("%s is not on PATH: install %s first", reader.Name, reader.Title)
	case named:
		a.hint(whatIsSent(reader, m.DailyCalls))
	case r.readWith == "":
		if m.AtServer || r.dryRun || m.Extractor != ops.Auto || m.AgentExtractor != "" {
			return nil
		}
		if _, err := m.Models().LLM(ctx); err != nil {
			r.readWith = a.offerReader(ctx, hosts, m.DailyCalls, r.changed())
		}
	}
	if r.readWith == "" {
		return nil
	}
	if m.Extractor != ops.Auto && named && string(m.Extractor) != name {
		a.hint(fmt.Sprintf("This takes effect only when the extractor is auto, and it is set to %s.", m.Extractor))
	}
	return a.saveReader(r)
}

// offerReader asks on a first run at a terminal, and otherwise says how to choose later. It returns the agent, or "".
func (a *app) offerReader(ctx context.Context, hosts []setup.Host, dailyCalls int, first bool) string {
	for _, reader := range agent.Hosts() {
		if !reader.Installed() || !slices.ContainsFunc(hosts, func(h setup.Host) bool { return h.Title == reader.Title }) {
			continue
		}
		a.hint("A language model finds far more facts than the built-in rules, and Ollama has none ready.")
		if first && a.attended() {
			if a.hint(whatIsSent(reader, dailyCalls)); a.confirm(ctx, "Have "+reader.Title+" read for yore?") {
				return reader.Name
			}
		}
		a.hint(fmt.Sprintf("To have %s read, which sends your saved text to %s, run yore setup --read-with %s",
			reader.Title, reader.Vendor, reader.Name))
		break
	}
	return ""
}

func whatIsSent(reader agent.Host, dailyCalls int) string {
	route := "No project's own variables change where it goes."
	if settings := reader.Route().Settings(); len(settings) > 0 {
		route = "It always goes by these variables of this terminal, whatever a project sets: " + strings.Join(settings, ", ") + "."
	}
	return fmt.Sprintf("Whenever Ollama has no model ready, yore would run %[1]s to read for it. "+
		"That sends the text that yore saves, from every project and every agent, with secrets redacted, "+
		"and the questions of yore ask, to %[2]s, or to the provider that you have given %[1]s. "+
		"It counts against your plan or bill, for at most %[3]d calls a day. %[4]s",
		reader.Title, reader.Vendor, cmp.Or(dailyCalls, agent.DefaultDailyCalls), route)
}

func (a *app) saveReader(r *setupRun) error {
	settings, _, err := a.settings()
	if err != nil {
		return err
	}
	plan, err := setup.Choose(settings.File, config.AgentExtractor, r.readWith)
	if err != nil {
		return err
	}
	name, _, _ := strings.Cut(r.readWith, ":")
	if reader, named := agent.Find(name); named && !r.dryRun {
		dir, err := config.CallsDir()
		if err == nil {
			err = reader.Agree(dir, reader.Route())
		}
		if err != nil {
			return err
		}
	}
	if err := a.carryOut(plan, r.dryRun); err != nil || r.dryRun {
		return err
	}
	if r.ReadWith = r.readWith; r.readWith == ops.NoModel {
		a.say("No agent reads for yore.")
	} else {
		a.say(r.readWith + " reads for yore from now on. To stop that, run yore setup --read-with none.")
	}
	return nil
}

// agreeRoute makes this terminal's way to a model that of the background worker.
func (a *app) agreeRoute() error {
	settings, _, err := a.settings()
	if err != nil {
		return err
	}
	set, err := settings.Agree()
	if len(set) > 0 && err == nil {
		a.hint("In the background, yore reads all projects by this terminal's " + strings.Join(set, ", ") + ".")
	}
	return err
}
