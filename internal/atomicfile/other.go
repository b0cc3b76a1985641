//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// Here a file's info tells neither its links nor its owner.

func hardLinks(fs.FileInfo) int { return 1 }

// Owner returns what [os.Chown] takes for no change.
func Owner(fs.FileInfo) (user, group int) { return -1, -1 }

// raise ends the process as a shell reports an interrupt, since it cannot signal itself.
func raise(os.Signal) { os.Exit(130) }
