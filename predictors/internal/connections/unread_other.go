//go:build !unix

package connections

import "net"

func HasUnread(net.Conn) bool { return false }
