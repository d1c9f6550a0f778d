// Package kernel holds the inner loops of semantic search: a matrix product and the functions between two products, for
// running a model, and dot products for comparing quantised vectors and their signs. Each has a portable version, and
// assembly for common processors.
package kernel

// Work is done in tiles of this size, so matrices are padded to whole tiles.
const (
	TileRows = 8
	TileCols = 16
)

// A Matrix is a view of some numbers: the one in row r and column c is Data[r*RowStep+c*ColStep].
type Matrix struct {
	Data             []float32
	RowStep, ColStep int
}

// At returns the part of m that begins at a row and a column.
func (m Matrix) At(row, col int) Matrix {
	m.Data = m.Data[row*m.RowStep+col*m.ColStep:]
	return m
}

// Transposed returns m with rows for columns.
func (m Matrix) Transposed() Matrix { return Matrix{m.Data, m.ColStep, m.RowStep} }

// Row returns the first cols numbers of a row of a matrix whose ColStep is 1.
func (m Matrix) Row(row, cols int) []float32 { return m.Data[row*m.RowStep:][:cols] }

// require panics unless m has so many rows and columns, since the assembly checks no bounds.
func (m Matrix) require(rows, cols int) { _ = m.Data[(rows-1)*m.RowStep+(cols-1)*m.ColStep] }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Multiply sets c to a × b, where a is rows × depth and b is depth × cols, and adds to each row its bias, if bias is not
// nil. It rounds rows and cols up to whole tiles, and panics if a matrix is too small for that. The ColStep of b and c
// must be 1.
func Multiply(c, a, b Matrix, bias []float32, rows, depth, cols int) {
	rows, cols = roundUp(rows, TileRows), roundUp(cols, TileCols)
	a.require(rows, depth)
	b.require(depth, cols)
	c.require(rows, cols)
	for row, start := 0, &noBias; row < rows; row += TileRows {
		if bias != nil {
			start = (*[TileRows]float32)(bias[row:])
		}
		band(c.At(row, 0), a.At(row, 0), b, start, depth, cols)
	}
}

var noBias [TileRows]float32

// A blockKernel computes a few rows and columns of a product. The steps are those of the matrices.
type blockKernel func(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)

// halves computes a band with a kernel for half the rows of a tile.
func halves(c, a, b Matrix, bias *[TileRows]float32, depth, cols int, half blockKernel) {
	for col := 0; col < cols; col += TileCols {
		for row := 0; row < TileRows; row += TileRows / 2 {
			half(&c.Data[row*c.RowStep+col], &a.Data[row*a.RowStep], &b.Data[col], &bias[row],
				c.RowStep, a.RowStep, a.ColStep, b.RowStep, depth)
		}
	}
}

// portableBand computes one row of tiles.
func portableBand(c, a, b Matrix, bias *[TileRows]float32, depth, cols int) {
	for row, start := range bias {
		for col := 0; col < cols; col += 4 {
			s0, s1, s2, s3 := start, start, start, start
			for k := range depth {
				x, y := a.Data[row*a.RowStep+k*a.ColStep], b.Data[k*b.RowStep+col:][:4]
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			}
			copy(c.At(row, col).Data, []float32{s0, s1, s2, s3})
		}
	}
}

// Dot returns the dot product of two vectors of signed bytes. b must be at least as long as a.
func Dot(a, b []byte) int32 { return dot(a, b[:len(a)]) }

func portableDot(a, b []byte) (sum int32) {
	for i, x := range a {
		sum += int32(int8(x)) * int32(int8(b[i]))
	}
	return sum
}
