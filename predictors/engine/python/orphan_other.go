//go:build !linux

package python

import "syscall"

// dieWithServer can do nothing here: a busy worker outlives a killed server until its call ends.
func dieWithServer(*syscall.SysProcAttr) {}
