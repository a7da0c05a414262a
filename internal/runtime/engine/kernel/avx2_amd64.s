//go:build !purego

#include "go_asm.h"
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

// Loading eight numbers one by one beats VGATHER on AMD, and on Intel since its
// fix for Downfall. R11 is the column and R12 its stride.
#define OFFSET(lane, reg) \
	MOVWLZX (4*lane)(SI), reg \
	IMULQ R12, reg

#define GATHER4(lane, x) \
	OFFSET((lane+0), AX) \
	OFFSET((lane+1), BX) \
	VMOVD (R11)(AX*1), x \
	VPINSRD $1, (R11)(BX*1), x, x \
	OFFSET((lane+2), AX) \
	OFFSET((lane+3), BX) \
	VPINSRD $2, (R11)(AX*1), x, x \
	VPINSRD $3, (R11)(BX*1), x, x

// GATHER8 loads eight rows to Y0 and their four-byte numbers to Y5.
#define GATHER8 \
	VMOVDQU (SI), Y0 \
	GATHER4(0, X5) \
	GATHER4(4, X6) \
	VINSERTI128 $1, X6, Y5, Y5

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

TEXT ·splitFloat32AVX2(SB), NOSPLIT, $0-64
	MOVQ         rows+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVQ         base+16(FP), R11
	MOVQ         stride+24(FP), R12
	VBROADCASTSS lo+32(FP), Y8
	VBROADCASTSS hi+36(FP), Y9
	MOVQ         yes+40(FP), DI
	MOVQ         no+48(FP), R8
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
	MOVQ      DI, ret+56(FP)
	RET

TEXT ·splitInt32AVX2(SB), NOSPLIT, $0-64
	MOVQ rows+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ base+16(FP), R11
	MOVQ stride+24(FP), R12
	MOVL lo+32(FP), AX
	MOVL hi+36(FP), BX
	MOVQ yes+40(FP), DI
	MOVQ no+48(FP), R8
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
	MOVQ      DI, ret+56(FP)
	RET

#define GATHER2(lane, x) \
	OFFSET((lane+0), AX) \
	OFFSET((lane+1), BX) \
	VMOVQ (R11)(AX*1), x \
	VPINSRQ $1, (R11)(BX*1), x, x

// BETWEEN_PD tests four float64 and leaves the lane mask in out.
#define BETWEEN_PD(lane, out) \
	GATHER2(lane, X5) \
	GATHER2((lane+2), X6) \
	VINSERTI128 $1, X6, Y5, Y5 \
	VCMPPD GE, Y8, Y5, Y6 \
	VCMPPD LE, Y9, Y5, Y7 \
	VANDPD Y6, Y7, Y6 \
	VMOVMSKPD Y6, out

TEXT ·splitFloat64AVX2(SB), NOSPLIT, $0-72
	MOVQ         rows+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVQ         base+16(FP), R11
	MOVQ         stride+24(FP), R12
	VBROADCASTSD lo+32(FP), Y8
	VBROADCASTSD hi+40(FP), Y9
	MOVQ         yes+48(FP), DI
	MOVQ         no+56(FP), R8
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
	MOVQ    DI, ret+64(FP)
	RET

// PAIR loads 16 bytes from each of two agents that lie four apart.
#define PAIR(offset, x, y) \
	VMOVDQU (offset)(SI), x \
	VINSERTI128 $1, (offset+128)(SI), y, y

// Here SI is the states and R8 the next tree. Y8 and Y9 are the
// gates, Y12 the beat and Y14 the count of agents without a slot.
TEXT ·siftAVX2(SB), NOSPLIT, $0-72
	MOVQ         states+0(FP), SI
	MOVQ         from+8(FP), CX
	MOVQ         to+16(FP), R12
	MOVQ         gates+24(FP), BX
	MOVQ         rows+32(FP), DI
	MOVQ         trees+40(FP), R8
	START
	POSITIONS
	SPREAD(CX, X0, Y0)
	VPADDD       Y0, Y10, Y10
	VPBROADCASTD Gates_Awake(BX), Y8
	VPBROADCASTD Gates_Asleep(BX), Y9
	VPBROADCASTW Gates_Beat(BX), Y12
	VPXOR        Y14, Y14, Y14

loop:
	// Transpose, so that each register holds one field of eight agents.
	PAIR(State_System+0, X0, Y0)
	PAIR(State_System+32, X1, Y1)
	PAIR(State_System+64, X2, Y2)
	PAIR(State_System+96, X3, Y3)
	VPUNPCKHQDQ Y1, Y0, Y4
	VPUNPCKHQDQ Y3, Y2, Y5
	VPUNPCKLQDQ Y1, Y0, Y0
	VPUNPCKLQDQ Y3, Y2, Y2
	VSHUFPS     $0x88, Y2, Y0, Y6 // gates
	VSHUFPS     $0xDD, Y2, Y0, Y7 // trees, in the high halves
	VSHUFPS     $0x88, Y5, Y4, Y3 // slots
	VSHUFPS     $0xDD, Y5, Y4, Y5 // cursors, and wake times in the high halves

	VPCMPEQD  Y9, Y6, Y1
	VPCMPEQD  Y8, Y6, Y6
	VPOR      Y6, Y1, Y1
	VMOVMSKPS Y1, AX
	CMPL      AX, $0xFF
	JNE       done

	VPXOR    Y0, Y0, Y0
	VPCMPEQD Y0, Y3, Y3
	VPSUBD   Y3, Y14, Y14

	// The sign of each lane says that the agent sleeps on.
	VPSUBW    Y5, Y12, Y0
	VPANDN    Y0, Y6, Y0
	VMOVMSKPS Y0, AX
	XORL      $0xFF, AX
	VPSLLD    $16, Y5, Y5
	VPOR      Y10, Y5, Y5
	VPSRLD    $16, Y7, Y7
	VPMOVZXBD (R9)(AX*8), Y1
	VPERMD    Y5, Y1, Y5
	VPERMD    Y7, Y1, Y7
	VMOVDQU   Y5, (DI)
	VMOVDQU   Y7, (R8)
	POPCNTL   AX, DX
	LEAQ      (DI)(DX*4), DI
	LEAQ      (R8)(DX*4), R8

	VPADDD Y11, Y10, Y10
	ADDQ   $256, SI
	ADDQ   $8, CX
	CMPQ   CX, R12
	JL     loop

done:
	VEXTRACTI128 $1, Y14, X0
	VPADDD       X0, X14, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	SUBQ         R10, DI
	SHRQ         $2, DI
	MOVQ         CX, next+48(FP)
	MOVQ         DI, due+56(FP)
	MOVQ         AX, slotless+64(FP)
	VZEROUPPER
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
