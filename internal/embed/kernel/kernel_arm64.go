package kernel

//go:noescape
func quarterNEON(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func lookUpNEON(sums *[SignGroup]uint16, group, tables *byte, columns int)

func tile(c, a, b Matrix, depth int) { quarters(c, a, b, depth, quarterNEON) }

func dot(a, b []byte) int32 { return portableDot(a, b) }

func lookUp(sums *[SignGroup]uint16, group, tables []byte) {
	lookUpNEON(sums, &group[0], &tables[0], len(group)/SignGroup)
}
