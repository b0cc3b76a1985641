//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
	"time"
)

func hardLinks(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }

// Owner returns the user and the group that a file belongs to.
func Owner(info fs.FileInfo) (user, group int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid)
}

func raise(interrupt os.Signal) {
	_ = syscall.Kill(os.Getpid(), interrupt.(syscall.Signal)) // a process may always signal itself
	// Another thread may get the signal. Until it has, the next write must not start to hold it again.
	time.Sleep(100 * time.Millisecond)
}
