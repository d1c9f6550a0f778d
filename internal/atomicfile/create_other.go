//go:build !linux

package atomicfile

import "errors"

func createUnnamed(string, func(string) error) error { return errors.ErrUnsupported }
