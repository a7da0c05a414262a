//go:build !purego

#include "textflag.h"

// Every routine takes n > 0 rows, eight at a time, and reads and writes up to
// seven elements too many (see Pad). The surplus lanes of the last step sort
// behind the real ones, so FINISH only has to take them off the count. Gathers
// mask them, since their indexes are garbage.
//
// SI rows, CX rows left, AX lane mask, DI next "yes", R8 next "no",
// R9 packing table, R10 first "yes".

DATA lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

#define START \
	LEAQ ·packing(SB), R9 \
	MOVQ DI, R10

#define SPREAD(reg, x, y) \
	VMOVD reg, x \
	VPBROADCASTD x, y

// KEEP appends the lanes of v that AX selects to "yes", and leaves their number in DX.
#define KEEP(v) \
	VPMOVZXBD (R9)(AX*8), Y1 \
	VPERMD v, Y1, Y1 \
	VMOVDQU Y1, (DI) \
	POPCNTL AX, DX \
	LEAQ (DI)(DX*4), DI

// SPLIT is KEEP, and appends the other lanes to "no".
#define SPLIT(v) \
	KEEP(v) \
	MOVL AX, BX \
	XORL $0xFF, BX \
	VPMOVZXBD (R9)(BX*8), Y2 \
	VPERMD v, Y2, Y2 \
	VMOVDQU Y2, (R8) \
	NEGQ DX \
	LEAQ 32(R8)(DX*4), R8

#define NEXT \
	ADDQ $32, SI \
	SUBQ $8, CX \
	JG loop

// FINISH leaves the number of real "yes" lanes in DI.
#define FINISH \
	ADDL $8, CX \
	SHRL CX, AX \
	POPCNTL AX, AX \
	SUBQ R10, DI \
	SHRQ $2, DI \
	SUBQ AX, DI \
	VZEROUPPER

// AVX2 compares signed numbers only, so SPAN flips the sign of both bounds.
#define SPAN(from, width) \
	XORL $0x80000000, from \
	XORL $0x80000000, width \
	SPREAD(from, X8, Y8) \
	SPREAD(width, X9, Y9)

#define IN_SPAN \
	VMOVDQU (SI), Y0 \
	VPSUBD Y8, Y0, Y3 \
	VPCMPGTD Y3, Y9, Y3 \
	VMOVMSKPS Y3, AX

// POSITIONS sets Y10 to the positions 0 to 7, and Y11 to their step.
#define POSITIONS \
	VPMOVZXBD lanes<>(SB), Y10 \
	MOVL $8, DX \
	SPREAD(DX, X11, Y11)

#define GATHERING(stride) \
	POSITIONS \
	SPREAD(CX, X12, Y12) \
	SPREAD(stride, X13, Y13) \
	MOVL $0xFFFF, DX \
	SPREAD(DX, X14, Y14)

// OFFSETS loads rows to Y0, their byte offsets to Y3 and the real lanes to Y4.
#define OFFSETS \
	VMOVDQU (SI), Y0 \
	VPAND Y14, Y0, Y3 \
	VPMULLD Y13, Y3, Y3 \
	VPCMPGTD Y10, Y12, Y4 \
	VPADDD Y11, Y10, Y10 \
	VPXOR Y5, Y5, Y5

#define GE $0x1D
#define LE $0x12

TEXT ·splitFlagsAVX2(SB), NOSPLIT, $0-48
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ flags+16(FP), R11
	MOVQ yes+24(FP), DI
	MOVQ no+32(FP), R8
	START

loop:
	VMOVDQU   (SI), Y0
	VMOVQ     (R11), X3
	VPSLLW    $7, X3, X3
	VPMOVMSKB X3, AX
	SPLIT(Y0)
	ADDQ      $8, R11
	NEXT
	FINISH
	MOVQ      DI, ret+40(FP)
	RET

TEXT ·splitSpanAVX2(SB), NOSPLIT, $0-48
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVL from+16(FP), AX
	MOVL width+20(FP), BX
	MOVQ yes+24(FP), DI
	MOVQ no+32(FP), R8
	START
	SPAN(AX, BX)

loop:
	IN_SPAN
	SPLIT(Y0)
	NEXT
	FINISH
	MOVQ DI, ret+40(FP)
	RET

TEXT ·findSpanAVX2(SB), NOSPLIT, $0-40
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVL from+16(FP), AX
	MOVL width+20(FP), BX
	MOVQ yes+24(FP), DI
	START
	SPAN(AX, BX)
	POSITIONS

loop:
	IN_SPAN
	KEEP(Y10)
	VPADDD Y11, Y10, Y10
	NEXT
	FINISH
	MOVQ   DI, ret+32(FP)
	RET

TEXT ·findUnsettledAVX2(SB), NOSPLIT, $0-48
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ results+16(FP), R11
	MOVL cursor+24(FP), AX
	MOVL running+28(FP), BX
	MOVQ yes+32(FP), DI
	START
	SPREAD(AX, X8, Y8)
	SPREAD(BX, X9, Y9)
	POSITIONS

loop:
	VMOVDQU   (SI), Y0
	VPSRLD    $16, Y0, Y0
	VPCMPEQD  Y8, Y0, Y0
	VPMOVZXBD (R11), Y3
	VPCMPEQD  Y9, Y3, Y3
	VPAND     Y0, Y3, Y3
	VMOVMSKPS Y3, AX
	XORL      $0xFF, AX
	KEEP(Y10)
	VPADDD    Y11, Y10, Y10
	ADDQ      $8, R11
	NEXT
	FINISH
	MOVQ      DI, ret+40(FP)
	RET

TEXT ·splitFloat32AVX2(SB), NOSPLIT, $0-64
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ base+16(FP), R11
	MOVQ stride+24(FP), AX
	MOVQ yes+40(FP), DI
	MOVQ no+48(FP), R8
	START
	GATHERING(AX)
	MOVL lo+32(FP), AX
	MOVL hi+36(FP), BX
	SPREAD(AX, X8, Y8)
	SPREAD(BX, X9, Y9)

loop:
	OFFSETS
	VGATHERDPS Y4, (R11)(Y3*1), Y5
	VCMPPS     GE, Y8, Y5, Y3
	VCMPPS     LE, Y9, Y5, Y4
	VANDPS     Y3, Y4, Y3
	VMOVMSKPS  Y3, AX
	SPLIT(Y0)
	NEXT
	FINISH
	MOVQ       DI, ret+56(FP)
	RET

TEXT ·splitInt32AVX2(SB), NOSPLIT, $0-64
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ base+16(FP), R11
	MOVQ stride+24(FP), AX
	MOVQ yes+40(FP), DI
	MOVQ no+48(FP), R8
	START
	GATHERING(AX)
	MOVL lo+32(FP), AX
	MOVL hi+36(FP), BX
	SPREAD(AX, X8, Y8)
	SPREAD(BX, X9, Y9)

loop:
	OFFSETS
	VPGATHERDD Y4, (R11)(Y3*1), Y5
	VPCMPGTD   Y5, Y8, Y3
	VPCMPGTD   Y9, Y5, Y4
	VPOR       Y3, Y4, Y3
	VMOVMSKPS  Y3, AX
	XORL       $0xFF, AX
	SPLIT(Y0)
	NEXT
	FINISH
	MOVQ       DI, ret+56(FP)
	RET

// BETWEEN_PD gathers four float64 and leaves the lane mask in out.
#define BETWEEN_PD(offsets, real, out) \
	VPMOVSXDQ real, Y7 \
	VPXOR Y5, Y5, Y5 \
	VGATHERDPD Y7, (R11)(offsets*1), Y5 \
	VCMPPD GE, Y8, Y5, Y6 \
	VCMPPD LE, Y9, Y5, Y7 \
	VANDPD Y6, Y7, Y6 \
	VMOVMSKPD Y6, out

TEXT ·splitFloat64AVX2(SB), NOSPLIT, $0-72
	MOVQ         rows+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVQ         base+16(FP), R11
	MOVQ         stride+24(FP), AX
	MOVQ         yes+48(FP), DI
	MOVQ         no+56(FP), R8
	START
	GATHERING(AX)
	VBROADCASTSD lo+32(FP), Y8
	VBROADCASTSD hi+40(FP), Y9

loop:
	OFFSETS
	BETWEEN_PD(X3, X4, AX)
	VEXTRACTI128 $1, Y3, X3
	VEXTRACTI128 $1, Y4, X4
	BETWEEN_PD(X3, X4, BX)
	SHLL         $4, BX
	ORL          BX, AX
	SPLIT(Y0)
	NEXT
	FINISH
	MOVQ         DI, ret+64(FP)
	RET
