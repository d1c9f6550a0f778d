package kernel

import "math"

// SignGroup is how many vectors of signs are stored, and multiplied, together.
const SignGroup = 32

// Signs are vectors of 1 and -1, at a bit for each dimension. A group holds the first byte of each of its vectors, then
// the second, and so on, so that one instruction can look up all of them in a table.
type Signs []byte

func signBytes(dimensions int) int { return (dimensions + 7) / 8 }

// SignsSize returns how many bytes some vectors take. Their count must be a multiple of SignGroup.
func SignsSize(count, dimensions int) int { return count * signBytes(dimensions) }

// Set makes the ith vector the signs of v.
func (s Signs) Set(i int, v []float32) {
	s = s[SignsSize(i-i%SignGroup, len(v))+i%SignGroup:]
	for column := range signBytes(len(v)) {
		var negative byte
		for bit, x := range v[8*column : min(8*column+8, len(v))] {
			negative |= byte(math.Float32bits(x)>>31) << bit
		}
		s[column*SignGroup] = negative
	}
}

// A SignProduct multiplies one vector with many vectors of signs. Each dot product is Base + Step*sum, to within a step
// for every eight dimensions.
type SignProduct struct {
	Base, Step float32
	tables     []byte
}

// NewSignProduct prepares to multiply v.
func NewSignProduct(v []float32) (p SignProduct) {
	p.tables, p.Base, p.Step = signTables(v)
	return p
}

// Sums finds the sum for each of the first len(sums) vectors of s, a multiple of SignGroup.
func (p SignProduct) Sums(sums []uint16, s Signs) {
	size := len(p.tables) // a column of a group has as many bytes as its two tables
	for ; len(sums) > 0 && size > 0; sums, s = sums[SignGroup:], s[size:] {
		lookUp((*[SignGroup]uint16)(sums), s[:size], p.tables)
	}
}

// signTables returns for each four dimensions, and each of their 16 patterns of signs, how many steps the product with
// v is above its least. Two entries add up within a byte, and one of each table within 16 bits.
func signTables(v []float32) (tables []byte, base, step float32) {
	count := 2 * signBytes(len(v))
	fours, sizes := make([][4]float32, count), make([]float32, count)
	var widest float32
	for i, x := range v {
		fours[i/4][i%4] = x
		sizes[i/4] += float32(math.Abs(float64(x)))
	}
	for _, size := range sizes {
		base, widest = base-size, max(widest, size)
	}
	tables = make([]byte, 16*count)
	if widest == 0 {
		return tables, 0, 0
	}
	step = 2 * widest / float32(min(math.MaxInt8, math.MaxUint16/count))
	for i, x := range fours {
		low, high := signedSums(x[0]/step, x[1]/step), signedSums(x[2]/step, x[3]/step)
		offset, table := sizes[i]/step+0.5, (*[16]byte)(tables[16*i:])
		for pattern := range table {
			table[pattern] = byte(offset + low[pattern&3] + high[pattern>>2])
		}
	}
	return tables, base, step
}

func signedSums(a, b float32) [4]float32 { return [4]float32{a + b, b - a, a - b, -a - b} }

func portableLookUp(sums *[SignGroup]uint16, group, tables []byte) {
	clear(sums[:])
	for ; len(group) > 0; group, tables = group[SignGroup:], tables[32:] {
		pair := (*[32]byte)(tables)
		for i, signs := range (*[SignGroup]byte)(group) {
			sums[i] += uint16(pair[signs&15] + pair[16+signs>>4])
		}
	}
}
