#include "textflag.h"

// The matrix kernels keep a block of c in registers, which begins as the bias. For each k they load part of row k of b,
// and add it to each row of the block, times that row's number in column k of a.

#define ARGUMENTS \
	MOVQ c+0(FP), DI      \
	MOVQ a+8(FP), SI      \
	MOVQ b+16(FP), BX     \
	MOVQ bias+24(FP), AX  \
	MOVQ cRow+32(FP), R8  \
	MOVQ aRow+40(FP), R9  \
	MOVQ aCol+48(FP), R10 \
	MOVQ bRow+56(FP), R11 \
	MOVQ depth+64(FP), CX \
	SHLQ $2, R8           \
	SHLQ $2, R9           \
	SHLQ $2, R10          \
	SHLQ $2, R11          \
	LEAQ (R9)(R9*2), R12  \
	LEAQ (SI)(R9*4), DX   \
	LEAQ (SI)(R9*8), R13

// NEXT_K also fetches the rows of a that follow the block's, which are weights that no cache holds yet.
#define NEXT_K \
	PREFETCHT1 (R13)    \
	ADDQ       $32, R13 \
	ADDQ       R10, SI  \
	ADDQ       R10, DX  \
	ADDQ       R11, BX  \
	DECQ       CX

// EACH_ROW gives a macro each row's bias, its number in a, and its registers for up to three tiles.
#define EACH_ROW(do) \
	do(0(AX), (SI), Z0, Z8, Z16)          \
	do(4(AX), (SI)(R9*1), Z1, Z9, Z17)    \
	do(8(AX), (SI)(R9*2), Z2, Z10, Z18)   \
	do(12(AX), (SI)(R12*1), Z3, Z11, Z19) \
	do(16(AX), (DX), Z4, Z12, Z20)        \
	do(20(AX), (DX)(R9*1), Z5, Z13, Z21)  \
	do(24(AX), (DX)(R9*2), Z6, Z14, Z22)  \
	do(28(AX), (DX)(R12*1), Z7, Z15, Z23)

#define START(bias, a, c1, c2, c3) VBROADCASTSS bias, c1; VMOVAPS c1, c2; VMOVAPS c1, c3

#define ADD1(bias, a, c1, c2, c3) VBROADCASTSS a, Z27; VFMADD231PS Z24, Z27, c1
#define ADD2(bias, a, c1, c2, c3) ADD1(bias, a, c1, c2, c3); VFMADD231PS Z25, Z27, c2
#define ADD3(bias, a, c1, c2, c3) ADD2(bias, a, c1, c2, c3); VFMADD231PS Z26, Z27, c3

#define STORE1(bias, a, c1, c2, c3) VMOVUPS c1, (DI); ADDQ R8, DI
#define STORE2(bias, a, c1, c2, c3) VMOVUPS c2, 64(DI); STORE1(bias, a, c1, c2, c3)
#define STORE3(bias, a, c1, c2, c3) VMOVUPS c3, 128(DI); STORE2(bias, a, c1, c2, c3)

// func tileAVX512(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·tileAVX512(SB), NOSPLIT, $0-72
	ARGUMENTS
	EACH_ROW(START)

loop:
	VMOVUPS (BX), Z24
	EACH_ROW(ADD1)
	NEXT_K
	JNZ     loop

	EACH_ROW(STORE1)
	VZEROUPPER
	RET

// func twoTilesAVX512(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·twoTilesAVX512(SB), NOSPLIT, $0-72
	ARGUMENTS
	EACH_ROW(START)

loop:
	VMOVUPS (BX), Z24
	VMOVUPS 64(BX), Z25
	EACH_ROW(ADD2)
	NEXT_K
	JNZ     loop

	EACH_ROW(STORE2)
	VZEROUPPER
	RET

// func threeTilesAVX512(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·threeTilesAVX512(SB), NOSPLIT, $0-72
	ARGUMENTS
	EACH_ROW(START)

loop:
	VMOVUPS (BX), Z24
	VMOVUPS 64(BX), Z25
	VMOVUPS 128(BX), Z26
	EACH_ROW(ADD3)
	NEXT_K
	JNZ     loop

	EACH_ROW(STORE3)
	VZEROUPPER
	RET

#define EACH_ROW_OF_HALF(do) \
	do(0(AX), (SI), Y0, Y1)       \
	do(4(AX), (SI)(R9*1), Y2, Y3) \
	do(8(AX), (SI)(R9*2), Y4, Y5) \
	do(12(AX), (SI)(R12*1), Y6, Y7)

#define START_HALF(bias, a, left, right) VBROADCASTSS bias, left; VMOVAPS left, right
#define ADD_HALF(bias, a, left, right) VBROADCASTSS a, Y10; VFMADD231PS Y8, Y10, left; VFMADD231PS Y9, Y10, right
#define STORE_HALF(bias, a, left, right) VMOVUPS left, (DI); VMOVUPS right, 32(DI); ADDQ R8, DI

// func halfAVX2(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·halfAVX2(SB), NOSPLIT, $0-72
	ARGUMENTS
	EACH_ROW_OF_HALF(START_HALF)

loop:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	EACH_ROW_OF_HALF(ADD_HALF)
	NEXT_K
	JNZ     loop

	EACH_ROW_OF_HALF(STORE_HALF)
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
