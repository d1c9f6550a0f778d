package kernel

//go:noescape
func geluAVX2(row *float32, strips int)

//go:noescape
func softmaxAVX2(m *float32, step, rows int, scale, least float32)

//go:noescape
func normaliseAVX2(m, update, scale, shift *float32, step, updateStep, rows int, epsilon float32)

func gelu(row []float32) {
	if hasAVX2 {
		geluAVX2(&row[0], len(row)/lanes)
	} else {
		portableGELU(row)
	}
}

func softmax(m Matrix, rows int, scale float32) {
	if hasAVX2 {
		softmaxAVX2(&m.Data[0], m.RowStep, rows, scale, leastPower)
	} else {
		portableSoftmax(m, rows, scale)
	}
}

func normalise(m, update Matrix, n Norm) {
	if hasAVX2 {
		normaliseAVX2(&m.Data[0], &update.Data[0], &n.Scale[0], &n.Shift[0],
			m.RowStep, update.RowStep, len(n.Scale), n.Epsilon)
	} else {
		portableNormalise(m, update, n)
	}
}
