package logic

// Assures reports whether g holds whenever given does, unless an error cuts the run short.
func (t *Table) Assures(given, g Guard) bool {
	if t.Implies(given, g) {
		return true
	}
	given = t.withoutFailures(given)
	return given != False && t.Implies(given, t.withoutFailures(g))
}
