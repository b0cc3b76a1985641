package terminal

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// program returns the user's editor or pager, which may have arguments of its own, ready to run on the terminal.
// It has no context: Ctrl-C is the program's to handle.
func program(command string, files ...string) *exec.Cmd {
	words := []string{"/bin/sh", "-c", command + ` "$@"`, command}
	if runtime.GOOS == "windows" {
		words = strings.Fields(command)
	}
	cmd := exec.Command(words[0], append(words[1:], files...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}
