package logic

// Hides reports whether a stand-in that is not yet forgotten has taken the place of a condition that rests on one of the atoms of g.
func (t *Table) Hides(g Guard) bool {
	atoms := t.Support(g)
	for original := range t.standIns {
		if t.Support(original.of).Meets(atoms) {
			return true
		}
	}
	return false
}
