package bolt

import (
	"encoding/binary"
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A codec either writes fields or reads them, so that one function describes a row's layout for both.
type codec struct {
	data    []byte
	reading bool
}

func encode[T any](v *T, layout func(*codec, *T)) []byte {
	c := codec{data: make([]byte, 0, 128)}
	layout(&c, v)
	return c.data
}

func decode[T any](data []byte, v *T, layout func(*codec, *T)) {
	layout(&codec{data, true}, v)
}

func (c *codec) take(n uint64) []byte {
	if n > uint64(len(c.data)) {
		damaged("a value is cut short")
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}

func (c *codec) uvarint() uint64 {
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		damaged("a number is malformed")
	}
	c.data = c.data[size:]
	return n
}

func number[T ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64](c *codec, v *T) {
	if c.reading {
		*v = T(c.uvarint())
	} else {
		c.data = binary.AppendUvarint(c.data, uint64(*v))
	}
}

func text[T ~string](c *codec, v *T) {
	size := len(*v)
	if number(c, &size); c.reading {
		*v = T(c.take(uint64(size)))
	} else {
		c.data = append(c.data, *v...)
	}
}

func list[S ~[]T, T any](c *codec, v *S, layout func(*codec, *T)) {
	size := len(*v)
	if number(c, &size); c.reading && size > 0 {
		if size > len(c.data) {
			damaged("a list is cut short")
		}
		*v = make(S, size)
	}
	for i := range *v {
		layout(c, &(*v)[i])
	}
}

// optional spends one byte on a zero value.
func optional[T comparable](c *codec, v *T, layout func(*codec, *T)) {
	var zero T
	present := *v != zero
	if c.bool(&present); present {
		layout(c, v)
	}
}

func (c *codec) bool(v *bool) {
	var n uint8
	if *v {
		n = 1
	}
	number(c, &n)
	*v = n != 0
}

func (c *codec) key(v *graph.Key) {
	if c.reading {
		*v = graph.Key(binary.BigEndian.Uint64(c.take(8)))
	} else {
		c.data = binary.BigEndian.AppendUint64(c.data, uint64(*v))
	}
}

// instant spends one byte on Dawn or Forever, and no bytes on the microseconds of a whole second.
func (c *codec) instant(v *temporal.Instant) {
	const second, inSeconds, inMicroseconds, dawn = 1e6, 1, 2, 3
	var n uint64
	switch {
	case *v == temporal.Forever:
	case *v == temporal.Dawn:
		n = dawn
	case *v%second == 0:
		n = zigzag(int64(*v/second))<<2 | inSeconds
	default:
		n = zigzag(int64(*v))<<2 | inMicroseconds
	}
	if number(c, &n); !c.reading {
		return
	}
	switch *v = temporal.Instant(int64(n>>3) ^ -int64(n>>2&1)); n & 3 {
	case inSeconds:
		*v *= second
	case dawn:
		*v = temporal.Dawn
	case 0:
		*v = temporal.Forever
	}
}

func zigzag(n int64) uint64 { return uint64(n<<1) ^ uint64(n>>63) }

func (c *codec) interval(v *temporal.Interval) {
	c.instant(&v.From)
	c.instant(&v.Until)
}

// fraction spends one byte on a whole number of hundredths.
func (c *codec) fraction(v *float64) {
	const inFull = 101
	hundredths := uint8(math.Round(*v * 100))
	if float64(hundredths)/100 != *v {
		hundredths = inFull
	}
	if number(c, &hundredths); hundredths != inFull {
		*v = float64(hundredths) / 100
		return
	}
	bits := graph.Key(math.Float64bits(*v))
	c.key(&bits)
	*v = math.Float64frombits(uint64(bits))
}
