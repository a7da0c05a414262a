package match

import "slices"

// A trait is one fact about a branch: that it has a certain leaf, setting or label.
// Traits are scrambled, so that a branch's lowest ones are a fair sample of all.
type trait uint32

// sampleSize bounds the cost of comparing two branches.
const sampleSize = 96

func traitOf(s signature) trait {
	const golden = 0x9e3779b1 // odd, so no two signatures collide
	return trait(s * golden)
}

func sample(traits []trait) []trait {
	slices.Sort(traits)
	traits = slices.Compact(traits)
	return slices.Clone(traits[:min(len(traits), sampleSize)])
}

func (n *node) sampled() []trait {
	if n.traits == nil {
		all := append([]trait{traitOf(n.what)}, n.settings.traits...)
		for _, child := range n.children {
			all = append(all, traitOf(child.placed))
			all = append(all, child.sampled()...)
		}
		n.traits = sample(all)
	}
	return n.traits
}

// Ratings are whole numbers, so that every processor makes the same choices.
const (
	// equal is the likeness of equal branches.
	equal = 1000
	// alike is the likeness from which two nodes are taken for one, even out of
	// order. Two leaves that share only their name stay below it.
	alike = equal / 2
)

// likeness rates two branches from 0 to equal. Half is the share of the smaller
// that the larger has too, so that a branch which has grown is still known.
func likeness(a, b *node) int {
	if a.body == b.body {
		return equal
	}
	as, bs := a.sampled(), b.sampled()
	i, j, shared := 0, 0, 0
	for i < len(as) && j < len(bs) {
		switch {
		case as[i] < bs[j]:
			i++
		case as[i] > bs[j]:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	// Past the end of a full sample, nothing is known of that branch.
	if i == len(as) && i < sampleSize {
		j = len(bs)
	} else if j == len(bs) && j < sampleSize {
		i = len(as)
	}
	if shared == 0 {
		return 0
	}
	return min((equal*shared/min(i, j)+equal*shared/(i+j-shared))/2, equal-1)
}

// affinity is likeness, and more for nodes of one label or one subtree.
func affinity(a, b *node) int {
	score := likeness(a, b)
	if a.label != "" && a.label == b.label {
		score += alike
	}
	if a.subtree != "" && a.subtree == b.subtree {
		score += alike / 2
	}
	return score
}
