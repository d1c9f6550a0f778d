package kernel

//go:noescape
func halfNEON(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func lookUpNEON(sums *[SignGroup]uint16, group, tables *byte, columns int)

func band(c, a, b Matrix, bias *[TileRows]float32, depth, cols int) {
	halves(c, a, b, bias, depth, cols, halfNEON)
}

func dot(a, b []byte) int32 { return portableDot(a, b) }

func lookUp(sums *[SignGroup]uint16, group, tables []byte) {
	lookUpNEON(sums, &group[0], &tables[0], len(group)/SignGroup)
}
