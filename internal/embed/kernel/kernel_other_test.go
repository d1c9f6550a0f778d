//go:build !amd64

package kernel

import "testing"

func onEachProcessor(t *testing.T, test func(*testing.T)) { test(t) }
