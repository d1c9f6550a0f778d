package kernel

import "testing"

// onEachProcessor runs a test as this processor would, and as each with fewer instructions.
func onEachProcessor(t *testing.T, test func(*testing.T)) {
	defer func(avx512, avx2 bool) { hasAVX512, hasAVX2 = avx512, avx2 }(hasAVX512, hasAVX2)
	if hasAVX512 {
		t.Run("AVX-512", test)
	}
	if hasAVX512 = false; hasAVX2 {
		t.Run("AVX2", test)
	}
	hasAVX2 = false
	t.Run("portable", test)
}
