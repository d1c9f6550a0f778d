package cli

import (
	"bufio"
	"context"
	"strings"
)

// confirm asks the person at the terminal a question. No reply is a no.
func (a *app) confirm(ctx context.Context, question string) bool {
	_ = a.out.Flush() // a failure is kept, and reported on exit
	if a.log.print(question + " [y/N] "); a.log.Flush() != nil {
		return false
	}
	reply, _ := bufio.NewReader(interruptible(ctx, a.stdin)).ReadString('\n')
	reply = strings.ToLower(strings.TrimSpace(reply))
	return reply == "y" || reply == "yes"
}
