package workload

import "unsafe"

func laddersByHand(w *World) Engine {
	size := unsafe.Sizeof(Out{}.Last)
	if len(w.plan.sources) > 1 {
		size += unsafe.Sizeof(Out{}.Offset)
	}
	frame := w.wolfByHand
	if w.plan.depth > 1 {
		frame = w.deepByHand
	}
	return Engine{
		Update:        func() error { frame(); return nil },
		BytesPerAgent: func(int) int { return int(size) },
	}
}

// wolfAction is the ladder of depth 1, unrolled.
func wolfAction(v *[9]float32) uint32 {
	switch {
	case v[0] < 64:
		return 1
	case v[1] < 85:
		return 2
	case v[2] < 128:
		return 3
	}
	return 4
}

// deepAction is the ladder of depth 3, unrolled.
func deepAction(v *[9]float32) uint32 {
	switch {
	case v[6] < 64:
		switch {
		case v[3] < 64:
			switch {
			case v[0] < 64:
				return 1
			case v[1] < 85:
				return 2
			case v[2] < 128:
				return 3
			default:
				return 4
			}
		case v[4] < 85:
			switch {
			case v[0] < 64:
				return 5
			case v[1] < 85:
				return 6
			case v[2] < 128:
				return 7
			default:
				return 8
			}
		case v[5] < 128:
			switch {
			case v[0] < 64:
				return 9
			case v[1] < 85:
				return 10
			case v[2] < 128:
				return 11
			default:
				return 12
			}
		default:
			switch {
			case v[0] < 64:
				return 13
			case v[1] < 85:
				return 14
			case v[2] < 128:
				return 15
			default:
				return 16
			}
		}
	case v[7] < 85:
		switch {
		case v[3] < 64:
			switch {
			case v[0] < 64:
				return 17
			case v[1] < 85:
				return 18
			case v[2] < 128:
				return 19
			default:
				return 20
			}
		case v[4] < 85:
			switch {
			case v[0] < 64:
				return 21
			case v[1] < 85:
				return 22
			case v[2] < 128:
				return 23
			default:
				return 24
			}
		case v[5] < 128:
			switch {
			case v[0] < 64:
				return 25
			case v[1] < 85:
				return 26
			case v[2] < 128:
				return 27
			default:
				return 28
			}
		default:
			switch {
			case v[0] < 64:
				return 29
			case v[1] < 85:
				return 30
			case v[2] < 128:
				return 31
			default:
				return 32
			}
		}
	case v[8] < 128:
		switch {
		case v[3] < 64:
			switch {
			case v[0] < 64:
				return 33
			case v[1] < 85:
				return 34
			case v[2] < 128:
				return 35
			default:
				return 36
			}
		case v[4] < 85:
			switch {
			case v[0] < 64:
				return 37
			case v[1] < 85:
				return 38
			case v[2] < 128:
				return 39
			default:
				return 40
			}
		case v[5] < 128:
			switch {
			case v[0] < 64:
				return 41
			case v[1] < 85:
				return 42
			case v[2] < 128:
				return 43
			default:
				return 44
			}
		default:
			switch {
			case v[0] < 64:
				return 45
			case v[1] < 85:
				return 46
			case v[2] < 128:
				return 47
			default:
				return 48
			}
		}
	default:
		switch {
		case v[3] < 64:
			switch {
			case v[0] < 64:
				return 49
			case v[1] < 85:
				return 50
			case v[2] < 128:
				return 51
			default:
				return 52
			}
		case v[4] < 85:
			switch {
			case v[0] < 64:
				return 53
			case v[1] < 85:
				return 54
			case v[2] < 128:
				return 55
			default:
				return 56
			}
		case v[5] < 128:
			switch {
			case v[0] < 64:
				return 57
			case v[1] < 85:
				return 58
			case v[2] < 128:
				return 59
			default:
				return 60
			}
		default:
			switch {
			case v[0] < 64:
				return 61
			case v[1] < 85:
				return 62
			case v[2] < 128:
				return 63
			default:
				return 64
			}
		}
	}
}
