// Package kernel holds the inner loops of semantic search: a matrix product for running a model, and dot products for
// comparing quantised vectors and their signs. Each has assembly for common processors, and a portable version.
package kernel

// A product is computed in tiles of this size, so matrices are padded to whole tiles.
const (
	TileRows = 8
	TileCols = 32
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

// Multiply sets c to a × b, where a is rows × depth and b is depth × cols. It rounds rows and cols up to whole tiles,
// and panics if a matrix is too small for that. The ColStep of b and c must be 1.
func Multiply(c, a, b Matrix, rows, depth, cols int) {
	for row := 0; row < rows; row += TileRows {
		_ = a.At(row+TileRows-1, depth-1).Data[0] // the assembly checks no bounds
		for col := 0; col < cols; col += TileCols {
			_, _ = b.At(depth-1, col+TileCols-1).Data[0], c.At(row+TileRows-1, col+TileCols-1).Data[0]
			tile(c.At(row, col), a.At(row, 0), b.At(0, col), depth)
		}
	}
}

// quarters computes a tile with a kernel for 4 rows and 16 columns.
func quarters(c, a, b Matrix, depth int, kernel func(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)) {
	for row := 0; row < TileRows; row += 4 {
		for col := 0; col < TileCols; col += 16 {
			kernel(&c.At(row, col).Data[0], &a.At(row, 0).Data[0], &b.Data[col],
				c.RowStep, a.RowStep, a.ColStep, b.RowStep, depth)
		}
	}
}

func portableTile(c, a, b Matrix, depth int) {
	for row := range TileRows {
		for col := 0; col < TileCols; col += 4 {
			var s0, s1, s2, s3 float32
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
