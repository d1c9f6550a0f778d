package kernel

import "golang.org/x/sys/cpu"

var (
	hasAVX512 = cpu.X86.HasAVX512F
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
)

//go:noescape
func tileAVX512(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func quarterAVX2(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)

//go:noescape
func dotAVX2(a, b *byte, blocks int) int32

//go:noescape
func lookUpAVX2(sums *[SignGroup]uint16, group, tables *byte, columns int)

func tile(c, a, b Matrix, depth int) {
	switch {
	case hasAVX512:
		tileAVX512(&c.Data[0], &a.Data[0], &b.Data[0], c.RowStep, a.RowStep, a.ColStep, b.RowStep, depth)
	case hasAVX2:
		quarters(c, a, b, depth, quarterAVX2)
	default:
		portableTile(c, a, b, depth)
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
