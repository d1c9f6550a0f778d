package kernel

//go:noescape
func quarterNEON(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)

func tile(c, a, b Matrix, depth int) { quarters(c, a, b, depth, quarterNEON) }

func dot(a, b []byte) int32 { return portableDot(a, b) }
