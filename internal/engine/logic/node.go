package logic

// A branch is lo where its atom is false, and hi where it is true.
// Newer atoms sit above older ones, so narrowing a path by a new condition adds one node.
type branch struct {
	atom   int32
	lo, hi Guard
}

// A node is a branch, which a table holds once.
type node struct {
	branch
	// parent is the first node that has this one as its newer child. Most nodes are found so,
	// in memory that was just used, and never enter the hash table.
	parent Guard
}

func hash(x uint32, a, b Guard) int {
	return int((uint64(a)<<32 | uint64(b) + uint64(x)*0xC2B2AE3D27D4EB4F) * 0x9E3779B97F4A7C15 >> 36)
}

// node returns the guard of a branch.
func (t *Table) node(atom int32, lo, hi Guard) Guard {
	if lo == hi {
		return lo
	}
	negate := lo & 1
	b := branch{atom, lo ^ negate, hi ^ negate}
	slot := &t.nodes[max(lo, hi)>>1].parent
	if *slot != False && t.nodes[*slot>>1].branch != b {
		if 2*t.hashed >= len(t.unique) {
			t.rehash()
		}
		if slot = t.slot(b); *slot == False {
			t.hashed++
		}
	}
	g := *slot
	if g == False {
		g = Guard(len(t.nodes) << 1)
		*slot = g
		t.add(b)
	}
	return g ^ negate
}

func (t *Table) slot(b branch) *Guard {
	for i := hash(uint32(b.atom), b.lo, b.hi); ; i++ {
		if slot := &t.unique[i&(len(t.unique)-1)]; *slot == False || t.nodes[*slot>>1].branch == b {
			return slot
		}
	}
}

// grown returns the next size of a table: small ones grow fast, and large ones waste little.
func grown(size int) int {
	if size < 1<<18 {
		return 4 * size
	}
	return 2 * size
}

func (t *Table) rehash() {
	old := t.unique
	t.unique = make([]Guard, grown(len(old)))
	for _, g := range old {
		if g != False {
			*t.slot(t.nodes[g>>1].branch) = g
		}
	}
}

// add appends a node. The cache of operations grows with the nodes, up to a limit.
func (t *Table) add(b branch) {
	if len(t.nodes) == cap(t.nodes) {
		t.nodes = append(make([]node, 0, grown(cap(t.nodes))), t.nodes...)
		if size := min(cap(t.nodes), 1<<16); size > len(t.cache) {
			t.cache = make([]cached, size)
		}
	}
	t.nodes = append(t.nodes, node{branch: b})
	t.below = append(t.below, t.kinds[b.atom]|t.below[b.lo>>1]|t.below[b.hi>>1])
}

// restsOn reports whether g depends on an atom of one of the kinds.
func (t *Table) restsOn(g Guard, kinds Kind) bool { return t.below[g>>1]&kinds != 0 }

// visit calls f with the atom of each node of g, until f returns false. It reports whether f never did.
func (t *Table) visit(g Guard, f func(atom int32) bool) bool {
	t.visited = append(t.visited, make([]uint32, len(t.nodes)-len(t.visited))...)
	t.visits++
	return t.visitFrom(g>>1, f)
}

func (t *Table) visitFrom(i Guard, f func(atom int32) bool) bool {
	if i == 0 || t.visited[i] == t.visits {
		return true
	}
	t.visited[i] = t.visits
	n := t.nodes[i]
	return f(n.atom) && t.visitFrom(n.lo>>1, f) && t.visitFrom(n.hi>>1, f)
}
