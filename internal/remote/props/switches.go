package props

import (
	"fmt"
	"strings"
)

// IsOff reports whether a value asks for nothing.
func IsOff(value string) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", "false", "no", "off", "0", "none", "disable", "disabled", "simple", "nosasl", "inline":
		return true
	}
	return false
}

// readSwitch reads a security option that is on or off. Unlike [Properties.Bool],
// it never takes a word that it does not know for off.
func readSwitch(key, value string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "", "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("the option %s is neither true nor false", key)
}
