// Package codec lays out a graph's rows as bytes, for every store.
package codec

import (
	"encoding/binary"
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// Damage is the panic with which reading a malformed value ends. A store recovers it at the end of the transaction.
type Damage string

// A Codec either writes fields or reads them, so that one function describes a row's layout for both.
type Codec struct {
	Data    []byte
	Reading bool
}

// Encode returns v as layout lays it out.
func Encode[T any](v *T, layout func(*Codec, *T)) []byte {
	c := Codec{Data: make([]byte, 0, 128)}
	layout(&c, v)
	return c.Data
}

// Decode reads v, which shares no memory with data unless layout says so.
func Decode[T any](data []byte, v *T, layout func(*Codec, *T)) {
	layout(&Codec{data, true}, v)
}

// Take reads n bytes, without copying them.
func (c *Codec) Take(n uint64) []byte {
	if n > uint64(len(c.Data)) {
		panic(Damage("a value is cut short"))
	}
	taken := c.Data[:n:n]
	c.Data = c.Data[n:]
	return taken
}

// Uvarint reads a number.
func (c *Codec) Uvarint() uint64 {
	if data := c.Data; len(data) > 0 && data[0] < 0x80 { // most are small
		c.Data = data[1:]
		return uint64(data[0])
	}
	return c.longUvarint()
}

func (c *Codec) longUvarint() uint64 {
	n, size := binary.Uvarint(c.Data)
	if size <= 0 {
		panic(Damage("a number is malformed"))
	}
	c.Data = c.Data[size:]
	return n
}

// Number spends a byte on each seven bits.
func Number[T ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64](c *Codec, v *T) {
	if c.Reading {
		*v = T(c.Uvarint())
	} else {
		c.Data = binary.AppendUvarint(c.Data, uint64(*v))
	}
}

// Text lays out a length and the bytes.
func Text[T ~string](c *Codec, v *T) {
	size := len(*v)
	if Number(c, &size); c.Reading {
		*v = T(c.Take(uint64(size)))
	} else {
		c.Data = append(c.Data, *v...)
	}
}

// List lays out a length and the items.
func List[S ~[]T, T any](c *Codec, v *S, layout func(*Codec, *T)) {
	size := len(*v)
	if Number(c, &size); c.Reading && size > 0 {
		if size > len(c.Data) {
			panic(Damage("a list is cut short"))
		}
		*v = make(S, size)
	}
	for i := range *v {
		layout(c, &(*v)[i])
	}
}

// optional spends one byte on a zero value.
func optional[T comparable](c *Codec, v *T, layout func(*Codec, *T)) {
	var zero T
	usually(c, v, zero, layout)
}

// usually spends one byte on the usual value.
func usually[T comparable](c *Codec, v *T, usual T, layout func(*Codec, *T)) {
	differs := *v != usual
	if c.Bool(&differs); differs {
		layout(c, v)
	} else if c.Reading {
		*v = usual
	}
}

// Bool spends one byte.
func (c *Codec) Bool(v *bool) {
	var n uint8
	if *v {
		n = 1
	}
	Number(c, &n)
	*v = n != 0
}

// Key spends eight bytes.
func (c *Codec) Key(v *graph.Key) {
	if c.Reading {
		*v = graph.Key(binary.BigEndian.Uint64(c.Take(8)))
	} else {
		c.Data = binary.BigEndian.AppendUint64(c.Data, uint64(*v))
	}
}

// Instant spends one byte on Dawn or Forever, and no bytes on the microseconds of a whole second.
func (c *Codec) Instant(v *temporal.Instant) {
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
	if Number(c, &n); !c.Reading {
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

func (c *Codec) interval(v *temporal.Interval) {
	c.Instant(&v.From)
	c.Instant(&v.Until)
}

// fraction spends one byte on a whole number of hundredths.
func (c *Codec) fraction(v *float64) {
	const inFull = 101
	hundredths := uint8(math.Round(*v * 100))
	if float64(hundredths)/100 != *v {
		hundredths = inFull
	}
	if Number(c, &hundredths); hundredths != inFull {
		*v = float64(hundredths) / 100
		return
	}
	bits := graph.Key(math.Float64bits(*v))
	c.Key(&bits)
	*v = math.Float64frombits(uint64(bits))
}
