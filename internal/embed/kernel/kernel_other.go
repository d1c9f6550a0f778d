//go:build !amd64 && !arm64

package kernel

func tile(c, a, b Matrix, depth int) { portableTile(c, a, b, depth) }

func dot(a, b []byte) int32 { return portableDot(a, b) }

func lookUp(sums *[SignGroup]uint16, group, tables []byte) { portableLookUp(sums, group, tables) }
