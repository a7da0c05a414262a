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

// SPLIT is KEEP, and appends the other lanes to "no". It leaves their mask in BX.
#define SPLIT(v) \
	KEEP(v) \
	MOVL AX, BX \
	XORL $0xFF, BX \
	VPMOVZXBD (R9)(BX*8), Y2 \
	VPERMD v, Y2, Y2 \
	VMOVDQU Y2, (R8) \
	NEGQ DX \
	LEAQ 32(R8)(DX*4), R8

// AHEAD prefetches at the distance R15 from the rows at hand.
#define AHEAD PREFETCHT1 (R15)(SI*1)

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

#define IN_SPAN(mask) \
	VMOVDQU (SI), Y0 \
	VPSUBD Y8, Y0, Y3 \
	VPCMPGTD Y3, Y9, Y3 \
	VMOVMSKPS Y3, mask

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

// GATHER8 loads the four-byte numbers of eight rows to Y5.
#define GATHER8 \
	TESTQ R11, R11 \
	JEQ whole \
	GATHER(ADDRESS) \
	JMP gathered \
whole: \
	GATHER(INDEX) \
gathered: \
	VPBLENDD $0xAA, Y6, Y5, Y5

// FLAGS stores the eight masks of two registers as bytes, and advances DI.
#define FLAGS(low, high) \
	VPACKSSDW high, low, X3 \
	VPACKSSWB X3, X3, X3 \
	VMOVQ X3, (DI) \
	ADDQ $8, DI

#define GE $0x1D
#define LE $0x12

// R11 is the next flag, R12 the lanes in the span, and R13 the next find.
TEXT ·splitFlagsAVX2(SB), NOSPLIT, $0-80
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ flags+16(FP), R11
	MOVQ yes+24(FP), DI
	MOVQ no+32(FP), R8
	MOVL from+40(FP), AX
	MOVL width+44(FP), BX
	MOVQ found+48(FP), R13
	START
	SPAN(AX, BX)

	// The surplus lanes pass, so that nothing is found there.
	MOVQ $-1, (R11)(CX*1)
	MOVQ ahead+56(FP), R15

loop:
	AHEAD
	IN_SPAN(R12)
	VMOVQ     (R11), X3
	VPSLLW    $7, X3, X3
	VPMOVMSKB X3, AX
	MOVQ      R8, R14
	SPLIT(Y0)
	ANDL      BX, R12
	JNE       find

next:
	ADDQ $8, R11
	NEXT
	FINISH
	SUBQ found+48(FP), R13
	SHRQ $2, R13
	MOVQ DI, passed+64(FP)
	MOVQ R13, finds+72(FP)
	RET

find:
	SUBQ no+32(FP), R14
	SHRQ $2, R14

lane:
	// A lane lies behind those below it that have failed too.
	LEAL    -1(R12), DX
	XORL    R12, DX
	SHRL    $1, DX
	ANDL    BX, DX
	POPCNTL DX, DX
	ADDL    R14, DX
	MOVL    DX, (R13)
	ADDQ    $4, R13
	LEAL    -1(R12), DX
	ANDL    DX, R12
	JNE     lane
	JMP     next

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
	IN_SPAN(AX)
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
	IN_SPAN(AX)
	KEEP(Y10)
	VPADDD Y11, Y10, Y10
	NEXT
	FINISH
	MOVQ   DI, ret+32(FP)
	RET

TEXT ·findUnsettledAVX2(SB), NOSPLIT, $0-56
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
	MOVQ ahead+40(FP), R15

loop:
	AHEAD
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
	MOVQ      DI, ret+48(FP)
	RET

// The comparisons take a multiple of eight rows: a surplus lane would load from
// a garbage index.

TEXT ·flagFloat32AVX2(SB), NOSPLIT, $0-64
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ pages+16(FP), R11
	MOVQ offset+24(FP), R13
	MOVQ stride+32(FP), R12
	VBROADCASTSS lo+40(FP), Y8
	VBROADCASTSS hi+44(FP), Y9
	MOVQ flags+48(FP), DI
	MOVQ ahead+56(FP), R15

loop:
	AHEAD
	GATHER8
	VCMPPS       GE, Y8, Y5, Y3
	VCMPPS       LE, Y9, Y5, Y4
	VANDPS       Y3, Y4, Y3
	VEXTRACTI128 $1, Y3, X4
	FLAGS(X3, X4)
	NEXT
	VZEROUPPER
	RET

TEXT ·flagInt32AVX2(SB), NOSPLIT, $0-64
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ pages+16(FP), R11
	MOVQ offset+24(FP), R13
	MOVQ stride+32(FP), R12
	MOVL lo+40(FP), AX
	MOVL hi+44(FP), BX
	SPREAD(AX, X8, Y8)
	SPREAD(BX, X9, Y9)
	MOVQ flags+48(FP), DI
	MOVQ ahead+56(FP), R15

loop:
	AHEAD
	GATHER8
	VPMAXSD      Y8, Y5, Y3
	VPMINSD      Y9, Y3, Y3
	VPCMPEQD     Y5, Y3, Y3
	VEXTRACTI128 $1, Y3, X4
	FLAGS(X3, X4)
	NEXT
	VZEROUPPER
	RET

#define GATHER2(lane, x) \
	ADDRESS((lane+0), AX) \
	ADDRESS((lane+1), BX) \
	VMOVQ (AX)(R13*1), x \
	VPINSRQ $1, (BX)(R13*1), x, x

// BETWEEN_PD tests four float64 and leaves their masks in out, four bytes each.
#define BETWEEN_PD(lane, out) \
	GATHER2(lane, X5) \
	GATHER2((lane+2), X6) \
	VINSERTI128 $1, X6, Y5, Y5 \
	VCMPPD GE, Y8, Y5, Y6 \
	VCMPPD LE, Y9, Y5, Y7 \
	VANDPD Y6, Y7, Y6 \
	VEXTRACTI128 $1, Y6, X7 \
	VSHUFPS $0x88, X7, X6, out

TEXT ·flagFloat64AVX2(SB), NOSPLIT, $0-72
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ pages+16(FP), R11
	MOVQ offset+24(FP), R13
	MOVQ stride+32(FP), R12
	VBROADCASTSD lo+40(FP), Y8
	VBROADCASTSD hi+48(FP), Y9
	MOVQ flags+56(FP), DI
	MOVQ ahead+64(FP), R15

loop:
	AHEAD
	BETWEEN_PD(0, X3)
	BETWEEN_PD(4, X4)
	FLAGS(X3, X4)
	NEXT
	VZEROUPPER
	RET
