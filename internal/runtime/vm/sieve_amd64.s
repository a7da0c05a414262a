//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

// PAIR loads 16 bytes from each of two agents that lie four apart.
#define PAIR(offset, x, y) \
	VMOVDQU (offset)(SI), x \
	VINSERTI128 $1, (offset+128)(SI), y, y

// OWNERS leaves in Y0 how the owners of agents i, i+1, i+4 and i+5 differ from
// their entities.
#define OWNERS(i) \
	PAIR((const_stateOwner+32*i), X0, Y0) \
	PAIR((const_stateOwner+32*i+32), X1, Y1) \
	VPUNPCKLQDQ Y1, Y0, Y0 \
	VMOVDQU (8*i)(R11), X1 \
	VINSERTI128 $1, (8*i+32)(R11), Y1, Y1 \
	VPXOR Y1, Y0, Y0

// SI is the next state and R11 its entity, DI the next row and R8 the next tree.
// Y8 and Y9 are the gates, Y10 the indexes, Y11 their step, Y12 the beat, Y13 the
// highest tree, and Y14 the count of agents without a slot.
TEXT ·siftAVX2(SB), NOSPLIT, $0-92
	MOVQ         states+0(FP), SI
	MOVQ         entities+8(FP), R11
	MOVQ         first+16(FP), AX
	MOVQ         n+24(FP), R12
	MOVQ         gates+32(FP), BX
	MOVQ         packing+40(FP), R9
	MOVQ         rows+48(FP), DI
	MOVQ         trees+56(FP), R8
	MOVQ         DI, R10
	XORL         CX, CX
	VPMOVZXBD    lanes<>(SB), Y10
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPADDD       Y0, Y10, Y10
	MOVL         $8, AX
	VMOVD        AX, X11
	VPBROADCASTD X11, Y11
	VPBROADCASTD Gates_Awake(BX), Y8
	VPBROADCASTD Gates_Asleep(BX), Y9
	VPBROADCASTW Gates_Beat(BX), Y12
	VPXOR        Y14, Y14, Y14
	VPXOR        Y13, Y13, Y13

loop:
	// The processor's own prefetching stops at each 4 KiB.
	PREFETCHT1 8192(SI)
	PREFETCHT1 8256(SI)
	PREFETCHT1 8320(SI)
	PREFETCHT1 8384(SI)
	PREFETCHT1 4096(R11)

	OWNERS(0)
	VMOVDQA Y0, Y2
	OWNERS(2)
	VPOR    Y0, Y2, Y2
	VPTEST  Y2, Y2
	JNE     done

	// Transpose, so that each register holds one field of eight agents.
	PAIR(const_stateSystem+0, X0, Y0)
	PAIR(const_stateSystem+32, X1, Y1)
	PAIR(const_stateSystem+64, X2, Y2)
	PAIR(const_stateSystem+96, X3, Y3)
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
	VPMAXUD   Y7, Y13, Y13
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
	ADDQ   $64, R11
	ADDQ   $8, CX
	CMPQ   CX, R12
	JL     loop

done:
	VEXTRACTI128 $1, Y13, X0
	VPMAXUD      X0, X13, X0
	VPSHUFD      $0x4E, X0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0xB1, X0, X1
	VPMAXUD      X1, X0, X0
	VMOVD        X0, AX
	MOVL         AX, highest+88(FP)
	VEXTRACTI128 $1, Y14, X0
	VPADDD       X0, X14, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	SUBQ         R10, DI
	SHRQ         $2, DI
	MOVQ         CX, taken+64(FP)
	MOVQ         DI, due+72(FP)
	MOVQ         AX, slotless+80(FP)
	VZEROUPPER
	RET
