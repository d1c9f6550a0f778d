#include "textflag.h"

// The matrix kernels keep a block of c in registers. For each k they load part of row k of b, and add it to each row of
// the block, times that row's number in column k of a.

#define ARGUMENTS \
	MOVQ c+0(FP), DI      \
	MOVQ a+8(FP), SI      \
	MOVQ b+16(FP), BX     \
	MOVQ cRow+24(FP), R8  \
	MOVQ aRow+32(FP), R9  \
	MOVQ aCol+40(FP), R10 \
	MOVQ bRow+48(FP), R11 \
	MOVQ depth+56(FP), CX \
	SHLQ $2, R8           \
	SHLQ $2, R9           \
	SHLQ $2, R10          \
	SHLQ $2, R11          \
	LEAQ (R9)(R9*2), R12

#define ZERO(left, right) \
	VXORPS left, left, left \
	VMOVAPS left, right

#define ADD_ROW(from, factor, bLeft, bRight, left, right) \
	VBROADCASTSS from, factor       \
	VFMADD231PS bLeft, factor, left \
	VFMADD231PS bRight, factor, right

#define STORE_ROW(left, right, width) \
	VMOVUPS left, (DI)       \
	VMOVUPS right, width(DI) \
	ADDQ R8, DI

// func tileAVX512(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·tileAVX512(SB), NOSPLIT, $0-64
	ARGUMENTS
	LEAQ (SI)(R9*4), DX
	ZERO(Y0, Y1)
	ZERO(Y2, Y3)
	ZERO(Y4, Y5)
	ZERO(Y6, Y7)
	ZERO(Y8, Y9)
	ZERO(Y10, Y11)
	ZERO(Y12, Y13)
	ZERO(Y14, Y15)

loop:
	VMOVUPS (BX), Z16
	VMOVUPS 64(BX), Z17
	ADD_ROW((SI), Z18, Z16, Z17, Z0, Z1)
	ADD_ROW((SI)(R9*1), Z19, Z16, Z17, Z2, Z3)
	ADD_ROW((SI)(R9*2), Z18, Z16, Z17, Z4, Z5)
	ADD_ROW((SI)(R12*1), Z19, Z16, Z17, Z6, Z7)
	ADD_ROW((DX), Z18, Z16, Z17, Z8, Z9)
	ADD_ROW((DX)(R9*1), Z19, Z16, Z17, Z10, Z11)
	ADD_ROW((DX)(R9*2), Z18, Z16, Z17, Z12, Z13)
	ADD_ROW((DX)(R12*1), Z19, Z16, Z17, Z14, Z15)
	ADDQ R10, SI
	ADDQ R10, DX
	ADDQ R11, BX
	DECQ CX
	JNZ  loop

	STORE_ROW(Z0, Z1, 64)
	STORE_ROW(Z2, Z3, 64)
	STORE_ROW(Z4, Z5, 64)
	STORE_ROW(Z6, Z7, 64)
	STORE_ROW(Z8, Z9, 64)
	STORE_ROW(Z10, Z11, 64)
	STORE_ROW(Z12, Z13, 64)
	STORE_ROW(Z14, Z15, 64)
	VZEROUPPER
	RET

// func quarterAVX2(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·quarterAVX2(SB), NOSPLIT, $0-64
	ARGUMENTS
	ZERO(Y0, Y1)
	ZERO(Y2, Y3)
	ZERO(Y4, Y5)
	ZERO(Y6, Y7)

loop:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ADD_ROW((SI), Y10, Y8, Y9, Y0, Y1)
	ADD_ROW((SI)(R9*1), Y11, Y8, Y9, Y2, Y3)
	ADD_ROW((SI)(R9*2), Y10, Y8, Y9, Y4, Y5)
	ADD_ROW((SI)(R12*1), Y11, Y8, Y9, Y6, Y7)
	ADDQ R10, SI
	ADDQ R11, BX
	DECQ CX
	JNZ  loop

	STORE_ROW(Y0, Y1, 32)
	STORE_ROW(Y2, Y3, 32)
	STORE_ROW(Y4, Y5, 32)
	STORE_ROW(Y6, Y7, 32)
	VZEROUPPER
	RET

// func dotAVX2(a, b *byte, blocks int) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-28
	MOVQ  a+0(FP), SI
	MOVQ  b+8(FP), DI
	MOVQ  blocks+16(FP), CX
	VPXOR Y0, Y0, Y0

loop:
	VPMOVSXBW (SI), Y1
	VPMOVSXBW (DI), Y2
	VPMADDWD  Y1, Y2, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $16, SI
	ADDQ      $16, DI
	DECQ      CX
	JNZ       loop

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	MOVL         AX, ret+24(FP)
	VZEROUPPER
	RET

// func lookUpAVX2(sums *[SignGroup]uint16, group, tables *byte, columns int)
TEXT ·lookUpAVX2(SB), NOSPLIT, $0-32
	MOVQ         sums+0(FP), DI
	MOVQ         group+8(FP), SI
	MOVQ         tables+16(FP), BX
	MOVQ         columns+24(FP), CX
	MOVL         $15, AX
	VMOVD        AX, X7
	VPBROADCASTB X7, Y7
	VPXOR        Y0, Y0, Y0 // the sums of the even vectors, plus 256 times those of the odd
	VPXOR        Y1, Y1, Y1 // the sums of the odd vectors

loop:
	VMOVDQU        (SI), Y2
	VBROADCASTI128 (BX), Y4
	VBROADCASTI128 16(BX), Y5
	VPSRLW         $4, Y2, Y3
	VPAND          Y7, Y2, Y2
	VPAND          Y7, Y3, Y3
	VPSHUFB        Y2, Y4, Y2
	VPSHUFB        Y3, Y5, Y3
	VPADDB         Y2, Y3, Y2
	VPADDW         Y2, Y0, Y0
	VPSRLW         $8, Y2, Y2
	VPADDW         Y2, Y1, Y1
	ADDQ           $32, SI
	ADDQ           $32, BX
	DECQ           CX
	JNZ            loop

	VPSLLW     $8, Y1, Y2
	VPSUBW     Y2, Y0, Y0
	VPUNPCKLWD Y1, Y0, Y2
	VPUNPCKHWD Y1, Y0, Y3
	VPERM2I128 $0x20, Y3, Y2, Y0
	VPERM2I128 $0x31, Y3, Y2, Y1
	VMOVDQU    Y0, (DI)
	VMOVDQU    Y1, 32(DI)
	VZEROUPPER
	RET
