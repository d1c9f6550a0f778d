package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/yore/yore/internal/atomicfile"
)

const (
	defaultHub = "https://huggingface.co"
	stallTime  = time.Minute // how long a download may bring nothing
)

var errMismatch = errors.New("its size or checksum is not the published file's, so it was not kept")

// Pull fetches from hub, or Hugging Face, those of m's files that are missing or damaged under dir, and reports
// whether there were any. A file gets its name only once it is whole. Progress hears of each further count of bytes.
func (m Model) Pull(ctx context.Context, hub, dir string, progress func(int64)) (fetched bool, err error) {
	if err := os.MkdirAll(m.Folder(dir), 0o755); err != nil {
		return false, err
	}
	base := strings.TrimRight(cmp.Or(hub, defaultHub), "/") + "/" + m.Repository + "/resolve/main/"
	for _, f := range m.files {
		path := filepath.Join(m.Folder(dir), f.name)
		if f.isAt(path) {
			progress(f.size)
			continue
		}
		if err := f.install(ctx, base+f.name, path, progress); err != nil {
			return fetched, fmt.Errorf("cannot fetch %s of %s: %w", f.name, m.Name, err)
		}
		fetched = true
	}
	return fetched, nil
}

func (f file) isAt(path string) bool {
	content, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = content.Close() }()
	return f.copy(io.Discard, content) == nil
}

// copy fails unless src holds exactly f.
func (f file) copy(dst io.Writer, src io.Reader) error {
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(dst, sum), io.LimitReader(src, f.size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.sha256 {
		return errMismatch
	}
	return nil
}

func (f file) install(ctx context.Context, url, path string, progress func(int64)) error {
	return atomicfile.Write(path, func(part *os.File) error {
		return cmp.Or(f.download(ctx, url, part, progress), part.Chmod(0o644))
	})
}

func (f file) download(ctx context.Context, url string, dst io.Writer, progress func(int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTime, func() { cancel(fmt.Errorf("nothing arrived for %v", stallTime)) })
	defer stall.Stop()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return fmt.Errorf("HF_ENDPOINT is no URL: %w", err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return fmt.Errorf("%w: check the connection, or set HF_ENDPOINT to a mirror", err)
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers with status %d: try again, or set HF_ENDPOINT to a mirror",
			req.URL.Host, resp.StatusCode)
	}
	return f.copy(io.MultiWriter(dst, counter(func(n int64) {
		stall.Reset(stallTime)
		progress(n)
	})), resp.Body)
}

// A counter is a writer that is told only how much was written.
type counter func(int64)

func (c counter) Write(p []byte) (int, error) {
	c(int64(len(p)))
	return len(p), nil
}
