//go:build !(mips || mips64 || ppc64 || s390x)

package engine

// Where a row's page and offset lie in its [RowBytes].
const (
	PageByte   = 1
	OffsetByte = 0
)
