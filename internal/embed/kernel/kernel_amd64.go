package kernel

import "golang.org/x/sys/cpu"

var (
	hasAVX512 = cpu.X86.HasAVX512F
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
)

//go:noescape
func tileAVX512(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func twoTilesAVX512(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func threeTilesAVX512(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func halfAVX2(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func dotAVX2(a, b *byte, blocks int) int32

//go:noescape
func lookUpAVX2(sums *[SignGroup]uint16, group, tables *byte, columns int)

func band(c, a, b Matrix, bias *[TileRows]float32, depth, cols int) {
	switch {
	case hasAVX512:
		bandAVX512(c, a, b, bias, depth, cols)
	case hasAVX2:
		halves(c, a, b, bias, depth, cols, halfAVX2)
	default:
		portableBand(c, a, b, bias, depth, cols)
	}
}

var tilesAVX512 = [...]blockKernel{1: tileAVX512, 2: twoTilesAVX512, 3: threeTilesAVX512}

// bandAVX512 takes as many tiles at once as the registers hold, since they share the reading of a.
func bandAVX512(c, a, b Matrix, bias *[TileRows]float32, depth, cols int) {
	for col := 0; col < cols; {
		tiles := min((cols-col)/TileCols, len(tilesAVX512)-1)
		tilesAVX512[tiles](&c.Data[col], &a.Data[0], &b.Data[col], &bias[0],
			c.RowStep, a.RowStep, a.ColStep, b.RowStep, depth)
		col += tiles * TileCols
	}
}

func dot(a, b []byte) int32 {
	const block = 16
	whole := len(a) / block * block
	if !hasAVX2 || whole == 0 {
		return portableDot(a, b)
	}
	return dotAVX2(&a[0], &b[0], whole/block) + portableDot(a[whole:], b[whole:])
}

func lookUp(sums *[SignGroup]uint16, group, tables []byte) {
	if hasAVX2 {
		lookUpAVX2(sums, &group[0], &tables[0], len(group)/SignGroup)
	} else {
		portableLookUp(sums, group, tables)
	}
}
