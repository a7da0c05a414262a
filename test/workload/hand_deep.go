package workload

// deepByHand is the ladder of depth 3, unrolled.
func (w *World) deepByHand() {
	query := w.Query(w.All)
	for query.Next() {
		v, out := &(*Senses)(query.Get(w.Senses)).V, (*Out)(query.Get(w.Out))
		var k uint32
		switch {
		case v[6] < 64:
			switch {
			case v[3] < 64:
				switch {
				case v[0] < 64:
					k = 1
				case v[1] < 85:
					k = 2
				case v[2] < 128:
					k = 3
				default:
					k = 4
				}
			case v[4] < 85:
				switch {
				case v[0] < 64:
					k = 5
				case v[1] < 85:
					k = 6
				case v[2] < 128:
					k = 7
				default:
					k = 8
				}
			case v[5] < 128:
				switch {
				case v[0] < 64:
					k = 9
				case v[1] < 85:
					k = 10
				case v[2] < 128:
					k = 11
				default:
					k = 12
				}
			default:
				switch {
				case v[0] < 64:
					k = 13
				case v[1] < 85:
					k = 14
				case v[2] < 128:
					k = 15
				default:
					k = 16
				}
			}
		case v[7] < 85:
			switch {
			case v[3] < 64:
				switch {
				case v[0] < 64:
					k = 17
				case v[1] < 85:
					k = 18
				case v[2] < 128:
					k = 19
				default:
					k = 20
				}
			case v[4] < 85:
				switch {
				case v[0] < 64:
					k = 21
				case v[1] < 85:
					k = 22
				case v[2] < 128:
					k = 23
				default:
					k = 24
				}
			case v[5] < 128:
				switch {
				case v[0] < 64:
					k = 25
				case v[1] < 85:
					k = 26
				case v[2] < 128:
					k = 27
				default:
					k = 28
				}
			default:
				switch {
				case v[0] < 64:
					k = 29
				case v[1] < 85:
					k = 30
				case v[2] < 128:
					k = 31
				default:
					k = 32
				}
			}
		case v[8] < 128:
			switch {
			case v[3] < 64:
				switch {
				case v[0] < 64:
					k = 33
				case v[1] < 85:
					k = 34
				case v[2] < 128:
					k = 35
				default:
					k = 36
				}
			case v[4] < 85:
				switch {
				case v[0] < 64:
					k = 37
				case v[1] < 85:
					k = 38
				case v[2] < 128:
					k = 39
				default:
					k = 40
				}
			case v[5] < 128:
				switch {
				case v[0] < 64:
					k = 41
				case v[1] < 85:
					k = 42
				case v[2] < 128:
					k = 43
				default:
					k = 44
				}
			default:
				switch {
				case v[0] < 64:
					k = 45
				case v[1] < 85:
					k = 46
				case v[2] < 128:
					k = 47
				default:
					k = 48
				}
			}
		default:
			switch {
			case v[3] < 64:
				switch {
				case v[0] < 64:
					k = 49
				case v[1] < 85:
					k = 50
				case v[2] < 128:
					k = 51
				default:
					k = 52
				}
			case v[4] < 85:
				switch {
				case v[0] < 64:
					k = 53
				case v[1] < 85:
					k = 54
				case v[2] < 128:
					k = 55
				default:
					k = 56
				}
			case v[5] < 128:
				switch {
				case v[0] < 64:
					k = 57
				case v[1] < 85:
					k = 58
				case v[2] < 128:
					k = 59
				default:
					k = 60
				}
			default:
				switch {
				case v[0] < 64:
					k = 61
				case v[1] < 85:
					k = 62
				case v[2] < 128:
					k = 63
				default:
					k = 64
				}
			}
		}
		out.Switch(k)
	}
}
