#include "textflag.h"

// The kernel keeps a block of c in registers, which begins as the bias. For each k it loads part of row k of b, and adds
// it to each row of the block, times that row's number in column k of a.

#define START_ROW(r0, r1, r2, r3) \
	VLD1R.P 4(R11), [r0.S4] \
	VMOV    r0.B16, r1.B16  \
	VMOV    r0.B16, r2.B16  \
	VMOV    r0.B16, r3.B16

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

// func halfNEON(c, a, b, bias *float32, cRow, aRow, aCol, bRow, depth int)
TEXT ·halfNEON(SB), NOSPLIT, $0-72
	MOVD c+0(FP), R0
	MOVD a+8(FP), R1
	MOVD b+16(FP), R2
	MOVD bias+24(FP), R11
	MOVD cRow+32(FP), R3
	MOVD aRow+40(FP), R4
	MOVD aCol+48(FP), R5
	MOVD bRow+56(FP), R6
	MOVD depth+64(FP), R7
	LSL  $2, R5
	ADD  R4<<2, R1, R8
	ADD  R4<<2, R8, R9
	ADD  R4<<2, R9, R10
	START_ROW(V0, V1, V2, V3)
	START_ROW(V4, V5, V6, V7)
	START_ROW(V8, V9, V10, V11)
	START_ROW(V12, V13, V14, V15)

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

#define LOOK_UP(signs, first, second) \
	VUSHR   $4, signs.B16, V8.B16          \
	VAND    V31.B16, signs.B16, signs.B16  \
	VTBL    signs.B16, [V6.B16], signs.B16 \
	VTBL    V8.B16, [V7.B16], V8.B16       \
	VADD    V8.B16, signs.B16, signs.B16   \
	VUADDW  signs.B8, first.H8, first.H8   \
	VUADDW2 signs.B16, second.H8, second.H8

// func lookUpNEON(sums *[SignGroup]uint16, group, tables *byte, columns int)
TEXT ·lookUpNEON(SB), NOSPLIT, $0-32
	MOVD  sums+0(FP), R0
	MOVD  group+8(FP), R1
	MOVD  tables+16(FP), R2
	MOVD  columns+24(FP), R3
	VMOVI $15, V31.B16
	VEOR  V0.B16, V0.B16, V0.B16
	VEOR  V1.B16, V1.B16, V1.B16
	VEOR  V2.B16, V2.B16, V2.B16
	VEOR  V3.B16, V3.B16, V3.B16

loop:
	VLD1.P 32(R1), [V4.B16, V5.B16]
	VLD1.P 32(R2), [V6.B16, V7.B16]
	LOOK_UP(V4, V0, V1)
	LOOK_UP(V5, V2, V3)
	SUBS   $1, R3
	BNE    loop

	VST1 [V0.H8, V1.H8, V2.H8, V3.H8], (R0)
	RET
