#include "textflag.h"

// The kernel keeps a block of c in registers. For each k it loads part of row k of b, and adds it to each row of the
// block, times that row's number in column k of a.

#define ZERO_ROW(r0, r1, r2, r3) \
	VEOR r0.B16, r0.B16, r0.B16 \
	VEOR r1.B16, r1.B16, r1.B16 \
	VEOR r2.B16, r2.B16, r2.B16 \
	VEOR r3.B16, r3.B16, r3.B16

#define ADD_ROW(from, factor, r0, r1, r2, r3) \
	VLD1R (from), [factor.S4]      \
	ADD   R5, from                 \
	VFMLA V16.S4, factor.S4, r0.S4 \
	VFMLA V17.S4, factor.S4, r1.S4 \
	VFMLA V18.S4, factor.S4, r2.S4 \
	VFMLA V19.S4, factor.S4, r3.S4

#define STORE_ROW(r0, r1, r2, r3) \
	VST1 [r0.S4, r1.S4, r2.S4, r3.S4], (R0) \
	ADD  R3<<2, R0

// func quarterNEON(c, a, b *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·quarterNEON(SB), NOSPLIT, $0-64
	MOVD c+0(FP), R0
	MOVD a+8(FP), R1
	MOVD b+16(FP), R2
	MOVD cRow+24(FP), R3
	MOVD aRow+32(FP), R4
	MOVD aCol+40(FP), R5
	MOVD bRow+48(FP), R6
	MOVD depth+56(FP), R7
	LSL  $2, R5
	ADD  R4<<2, R1, R8
	ADD  R4<<2, R8, R9
	ADD  R4<<2, R9, R10
	ZERO_ROW(V0, V1, V2, V3)
	ZERO_ROW(V4, V5, V6, V7)
	ZERO_ROW(V8, V9, V10, V11)
	ZERO_ROW(V12, V13, V14, V15)

loop:
	VLD1 (R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	ADD  R6<<2, R2
	ADD_ROW(R1, V20, V0, V1, V2, V3)
	ADD_ROW(R8, V21, V4, V5, V6, V7)
	ADD_ROW(R9, V22, V8, V9, V10, V11)
	ADD_ROW(R10, V23, V12, V13, V14, V15)
	SUBS $1, R7
	BNE  loop

	STORE_ROW(V0, V1, V2, V3)
	STORE_ROW(V4, V5, V6, V7)
	STORE_ROW(V8, V9, V10, V11)
	STORE_ROW(V12, V13, V14, V15)
	RET
