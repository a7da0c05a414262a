//go:build !purego

#include "textflag.h"

// Every routine takes n > 0 rows, eight at a time, and reads and writes up to
// seven elements too many (see Pad). The surplus lanes of the last step sort
// behind the real ones, so FINISH only has to take them off the count.
//
// SI rows, CX rows left, AX lane mask, DI next "yes", R8 next "no",
// R9 packing table, R10 first "yes".

DATA lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

#define START \
	LEAQ ·Packing(SB), R9 \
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

// Loading eight numbers one by one beats VGATHER on AMD, and on Intel since its
// fix for Downfall. R11 is the pages, R12 the stride and R13 the field's offset.
#define ADDRESS(lane, reg) \
	MOVBLZX (4*lane)(SI), reg \
	MOVBLZX (4*lane+1)(SI), R14 \
	IMULQ R12, reg \
	ADDQ (R11)(R14*8), reg

// INDEX is ADDRESS for a whole column, which begins at R13.
#define INDEX(lane, reg) \
	MOVWLZX (4*lane)(SI), reg \
	IMULQ R12, reg

#define BLEND(lane, reg, y) \
	VPBROADCASTD (reg)(R13*1), Y7 \
	VPBLENDD $(1<<lane), Y7, y, y

#define GATHER(LOCATE) \
	LOCATE(0, AX) \
	VPBROADCASTD (AX)(R13*1), Y5 \
	LOCATE(1, BX) \
	VPBROADCASTD (BX)(R13*1), Y6 \
	LOCATE(2, AX) \
	BLEND(2, AX, Y5) \
	LOCATE(3, BX) \
	BLEND(3, BX, Y6) \
	LOCATE(4, AX) \
	BLEND(4, AX, Y5) \
	LOCATE(5, BX) \
	BLEND(5, BX, Y6) \
	LOCATE(6, AX) \
	BLEND(6, AX, Y5) \
	LOCATE(7, BX) \
	BLEND(7, BX, Y6)

// GATHER8 loads eight rows to Y0 and their four-byte numbers to Y5.
#define GATHER8 \
	TESTQ R11, R11 \
	JEQ whole \
	GATHER(ADDRESS) \
	JMP gathered \
whole: \
	GATHER(INDEX) \
gathered: \
	VPBLENDD $0xAA, Y6, Y5, Y5 \
	VMOVDQU (SI), Y0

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

// The comparisons take a multiple of eight rows: a surplus lane would load from
// a garbage index.

TEXT ·splitFloat32AVX2(SB), NOSPLIT, $0-72
	MOVQ         rows+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVQ         pages+16(FP), R11
	MOVQ         offset+24(FP), R13
	MOVQ         stride+32(FP), R12
	VBROADCASTSS lo+40(FP), Y8
	VBROADCASTSS hi+44(FP), Y9
	MOVQ         yes+48(FP), DI
	MOVQ         no+56(FP), R8
	START

loop:
	GATHER8
	VCMPPS    GE, Y8, Y5, Y3
	VCMPPS    LE, Y9, Y5, Y4
	VANDPS    Y3, Y4, Y3
	VMOVMSKPS Y3, AX
	SPLIT(Y0)
	NEXT
	FINISH
	MOVQ      DI, ret+64(FP)
	RET

TEXT ·splitInt32AVX2(SB), NOSPLIT, $0-72
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ pages+16(FP), R11
	MOVQ offset+24(FP), R13
	MOVQ stride+32(FP), R12
	MOVL lo+40(FP), AX
	MOVL hi+44(FP), BX
	MOVQ yes+48(FP), DI
	MOVQ no+56(FP), R8
	START
	SPREAD(AX, X8, Y8)
	SPREAD(BX, X9, Y9)

loop:
	GATHER8
	VPCMPGTD  Y5, Y8, Y3
	VPCMPGTD  Y9, Y5, Y4
	VPOR      Y3, Y4, Y3
	VMOVMSKPS Y3, AX
	XORL      $0xFF, AX
	SPLIT(Y0)
	NEXT
	FINISH
	MOVQ      DI, ret+64(FP)
	RET

#define GATHER2(lane, x) \
	ADDRESS((lane+0), AX) \
	ADDRESS((lane+1), BX) \
	VMOVQ (AX)(R13*1), x \
	VPINSRQ $1, (BX)(R13*1), x, x

// BETWEEN_PD tests four float64 and leaves the lane mask in out.
#define BETWEEN_PD(lane, out) \
	GATHER2(lane, X5) \
	GATHER2((lane+2), X6) \
	VINSERTI128 $1, X6, Y5, Y5 \
	VCMPPD GE, Y8, Y5, Y6 \
	VCMPPD LE, Y9, Y5, Y7 \
	VANDPD Y6, Y7, Y6 \
	VMOVMSKPD Y6, out

TEXT ·splitFloat64AVX2(SB), NOSPLIT, $0-80
	MOVQ         rows+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVQ         pages+16(FP), R11
	MOVQ         offset+24(FP), R13
	MOVQ         stride+32(FP), R12
	VBROADCASTSD lo+40(FP), Y8
	VBROADCASTSD hi+48(FP), Y9
	MOVQ         yes+56(FP), DI
	MOVQ         no+64(FP), R8
	START

loop:
	VMOVDQU (SI), Y0
	BETWEEN_PD(4, DX)
	BETWEEN_PD(0, AX)
	SHLL    $4, DX
	ORL     DX, AX
	SPLIT(Y0)
	NEXT
	FINISH
	MOVQ    DI, ret+72(FP)
	RET

TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), SI
	MOVQ size+8(FP), CX
	ADDQ SI, CX
	ANDQ $-64, SI

loop:
	PREFETCHT1 (SI)
	ADDQ       $64, SI
	CMPQ       SI, CX
	JB         loop
	RET
