//go:build !unix

package fix

// replaceable is false where a new file would not have the old one's links and access rights.
func replaceable(string) bool { return false }
