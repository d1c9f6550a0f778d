package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"unsafe"
)

// tensors is a safetensors file: the length of a JSON index, the index, and the numbers.
type tensors struct {
	index map[string]tensor
	data  []byte
	err   error // of the first get that failed
}

type tensor struct {
	Type    string    `json:"dtype"`
	Offsets [2]uint64 `json:"data_offsets"`
}

// readsUnaligned says whether a number may lie at any address. In some published files, none lies at a multiple of 4.
const readsUnaligned = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

var errNotTensors = errors.New("model.safetensors is damaged")

func openTensors(path string) (*tensors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < 8 {
		return nil, errNotTensors
	}
	content, err := mapFile(file, int(info.Size()))
	if err != nil {
		return nil, err
	}
	size, content := binary.LittleEndian.Uint64(content), content[8:]
	var index map[string]tensor
	if size > uint64(len(content)) || json.Unmarshal(content[:size], &index) != nil {
		return nil, errNotTensors
	}
	t := &tensors{index: map[string]tensor{}, data: content[size:]}
	for name, entry := range index {
		t.index[strings.TrimPrefix(name, "bert.")] = entry // the encoder under a classifier has this prefix
	}
	return t, nil
}

func (t *tensors) has(name string) bool { return t.index[name].Type != "" }

// get returns the named tensor, which must have the given number of elements.
func (t *tensors) get(name string, count int) []float32 {
	entry := t.index[name]
	from, to := entry.Offsets[0], entry.Offsets[1]
	if entry.Type != "F32" || count <= 0 || from > to || to > uint64(len(t.data)) || to-from != 4*uint64(count) {
		if t.err == nil {
			t.err = fmt.Errorf("%w: it lacks %d 32-bit numbers for %s", errNotTensors, count, name)
		}
		return nil
	}
	raw := t.data[from:to]
	littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	if littleEndian && (readsUnaligned || uintptr(unsafe.Pointer(&raw[0]))%4 == 0) {
		return unsafe.Slice((*float32)(unsafe.Pointer(&raw[0])), count)
	}
	numbers := make([]float32, count)
	_, _ = binary.Decode(raw, binary.LittleEndian, numbers) // the sizes match
	return numbers
}
