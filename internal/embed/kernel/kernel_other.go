//go:build !amd64 && !arm64

package kernel

func band(c, a, b Matrix, bias *[TileRows]float32, depth, cols int) {
	portableBand(c, a, b, bias, depth, cols)
}

func dot(a, b []byte) int32 { return portableDot(a, b) }

func lookUp(sums *[SignGroup]uint16, group, tables []byte) { portableLookUp(sums, group, tables) }
