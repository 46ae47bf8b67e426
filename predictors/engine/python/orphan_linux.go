package python

import "syscall"

// dieWithServer ends a worker that is too busy to see its socket close.
func dieWithServer(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
