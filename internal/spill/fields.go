package spill

import (
	"encoding/binary"
	"strings"
)

// Key joins fields so that keys sort as their fields do, one after another.
func Key(fields ...string) string {
	var key strings.Builder
	for _, field := range fields {
		key.WriteString(strings.ReplaceAll(field, "\x00", "\x00\xff"))
		key.WriteString("\x00\x00")
	}
	return key.String()
}

// Pack joins fields into a value.
func Pack(fields ...string) string {
	value := make([]byte, 0, 256)
	for _, field := range fields {
		value = appendField(value, field)
	}
	return string(value)
}

func appendField(data []byte, field string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

// Unpack returns the fields that [Pack] was given.
func Unpack(value string) (fields []string) {
	for value != "" {
		n, width := binary.Uvarint([]byte(value[:min(len(value), binary.MaxVarintLen64)]))
		end := width + int(n)
		fields, value = append(fields, value[width:end]), value[end:]
	}
	return fields
}

const signBit = 1 << 63

// Int returns a field that sorts as n does.
func Int(n int64) string { return string(binary.BigEndian.AppendUint64(nil, uint64(n)^signBit)) }

// ParseInt undoes [Int].
func ParseInt(field string) int64 { return int64(binary.BigEndian.Uint64([]byte(field)) ^ signBit) }
