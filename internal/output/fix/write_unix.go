//go:build unix

package fix

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// replaceable reports whether a file has no other hard link, and has the owner and group that a new one beside it would get.
func replaceable(name string) bool {
	var file, dir unix.Stat_t
	if unix.Stat(name, &file) != nil || unix.Stat(filepath.Dir(name), &dir) != nil || unix.Access(filepath.Dir(name), unix.W_OK) != nil {
		return false
	}
	return file.Nlink == 1 && int(file.Uid) == os.Geteuid() && int(file.Gid) == os.Getegid() && dir.Gid == file.Gid
}
