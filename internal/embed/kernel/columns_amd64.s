#include "textflag.h"

// Each function follows its portable version, with a column in each lane.

#define LOAD_SERIES(name) \
	VBROADCASTSS name+0(SB), Y8   \
	VBROADCASTSS name+4(SB), Y9   \
	VBROADCASTSS name+8(SB), Y10  \
	VBROADCASTSS name+12(SB), Y11 \
	VBROADCASTSS name+16(SB), Y12 \
	VBROADCASTSS name+20(SB), Y13 \
	VBROADCASTSS name+24(SB), Y14

#define SERIES(x, sum) \
	VMOVAPS     Y14, sum    \
	VFMADD213PS Y13, x, sum \
	VFMADD213PS Y12, x, sum \
	VFMADD213PS Y11, x, sum \
	VFMADD213PS Y10, x, sum \
	VFMADD213PS Y9, x, sum  \
	VFMADD213PS Y8, x, sum

// A pass goes down the DX rows that begin at SI and are R8 bytes apart. DI is the row at hand.
#define FIRST_ROW MOVQ SI, DI; MOVQ DX, CX
#define NEXT_ROW ADDQ R8, DI; DECQ CX

// func geluAVX2(row *float32, strips int)
TEXT ·geluAVX2(SB), NOSPLIT, $0-16
	MOVQ         row+0(FP), DI
	MOVQ         strips+8(FP), CX
	LOAD_SERIES(·tailSeries)
	VMOVSS       $0.5, X5
	VBROADCASTSS X5, Y5
	VSQRTPS      Y5, Y6
	VPCMPEQD     Y7, Y7, Y7
	VPSRLD       $1, Y7, Y7 // all bits but the sign

loop:
	VMOVUPS (DI), Y0
	VANDPS  Y7, Y0, Y1
	VMULPS  Y6, Y1, Y2
	SERIES(Y2, Y3)
	VMULPS  Y3, Y3, Y3
	VMULPS  Y3, Y3, Y3
	VMULPS  Y3, Y3, Y3
	VMULPS  Y3, Y3, Y3
	VDIVPS  Y3, Y1, Y3
	VADDPS  Y1, Y0, Y0
	VSUBPS  Y3, Y0, Y0
	VMULPS  Y5, Y0, Y0
	VMOVUPS Y0, (DI)
	ADDQ    $32, DI
	DECQ    CX
	JNZ     loop

	VZEROUPPER
	RET

// func softmaxAVX2(m *float32, step, rows int, scale, least float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-32
	MOVQ         m+0(FP), SI
	MOVQ         step+8(FP), R8
	MOVQ         rows+16(FP), DX
	VBROADCASTSS scale+24(FP), Y6
	VBROADCASTSS least+28(FP), Y7
	SHLQ         $2, R8
	LOAD_SERIES(·powerSeries)
	VMOVUPS      (SI), Y4   // the peaks
	VXORPS       Y5, Y5, Y5 // the sums
	FIRST_ROW

peak:
	VMAXPS (DI), Y4, Y4
	NEXT_ROW
	JNZ    peak
	FIRST_ROW

power:
	VMOVUPS   (DI), Y0
	VSUBPS    Y4, Y0, Y0
	VMULPS    Y6, Y0, Y0
	VMAXPS    Y7, Y0, Y0
	VCVTPS2DQ Y0, Y1
	VCVTDQ2PS Y1, Y2
	VSUBPS    Y2, Y0, Y0
	SERIES(Y0, Y3)
	VPSLLD    $23, Y1, Y1 // the whole part goes to the exponent
	VPADDD    Y1, Y3, Y3
	VADDPS    Y3, Y5, Y5
	VMOVUPS   Y3, (DI)
	NEXT_ROW
	JNZ       power

	VDIVPS Y5, Y8, Y5 // the series begins with 1
	FIRST_ROW

share:
	VMULPS  (DI), Y5, Y0
	VMOVUPS Y0, (DI)
	NEXT_ROW
	JNZ     share

	VZEROUPPER
	RET

// func normaliseAVX2(m, update, scale, shift *float32, step, updateStep, rows int, epsilon float32)
TEXT ·normaliseAVX2(SB), NOSPLIT, $0-60
	MOVQ   m+0(FP), SI
	MOVQ   update+8(FP), BX
	MOVQ   scale+16(FP), R10
	MOVQ   shift+24(FP), R11
	MOVQ   step+32(FP), R8
	MOVQ   updateStep+40(FP), R9
	MOVQ   rows+48(FP), DX
	SHLQ   $2, R8
	VXORPS Y4, Y4, Y4 // the means
	VXORPS Y5, Y5, Y5 // the scales
	VXORPS Y6, Y6, Y6
	FIRST_ROW

add:
	VMOVUPS     (DI), Y0
	VADDPS      (BX), Y0, Y0
	VMOVUPS     Y0, (DI)
	VADDPS      Y0, Y4, Y4
	VFMADD231PS Y0, Y0, Y5
	LEAQ        (BX)(R9*4), BX
	NEXT_ROW
	JNZ         add

	VCVTSI2SSQ   DX, X6, X0
	VBROADCASTSS X0, Y0
	VDIVPS       Y0, Y4, Y4
	VDIVPS       Y0, Y5, Y5
	VFNMADD231PS Y4, Y4, Y5
	VMAXPS       Y6, Y5, Y5
	VBROADCASTSS epsilon+56(FP), Y0
	VADDPS       Y0, Y5, Y5
	VSQRTPS      Y5, Y5
	VMOVSS       $1.0, X0
	VBROADCASTSS X0, Y0
	VDIVPS       Y5, Y0, Y5
	FIRST_ROW

rescale:
	VMOVUPS      (DI), Y0
	VBROADCASTSS (R10), Y1
	VBROADCASTSS (R11), Y2
	VSUBPS       Y4, Y0, Y0
	VMULPS       Y5, Y0, Y0
	VFMADD213PS  Y2, Y1, Y0
	VMOVUPS      Y0, (DI)
	ADDQ         $4, R10
	ADDQ         $4, R11
	NEXT_ROW
	JNZ          rescale

	VZEROUPPER
	RET
