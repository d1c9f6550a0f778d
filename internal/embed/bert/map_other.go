//go:build !unix

package bert

import (
	"io"
	"os"
)

// mapFile reads the file, since a mapped one could not be replaced by a later download.
func mapFile(file *os.File, size int) ([]byte, error) {
	content := make([]byte, size)
	_, err := io.ReadFull(file, content)
	return content, err
}
