//go:build !amd64

package kernel

func gelu(row []float32) { portableGELU(row) }

func softmax(m Matrix, rows int, scale float32) { portableSoftmax(m, rows, scale) }

func normalise(m, update Matrix, n Norm) { portableNormalise(m, update, n) }
