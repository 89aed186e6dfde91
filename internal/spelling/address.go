package spelling

import (
	"errors"
	"net"
	"strconv"
	"strings"
)

// CheckHostPort fails unless text is a host and a port's number. Neither has a default.
func CheckHostPort(text string) error {
	host, port, _ := net.SplitHostPort(text) // which leaves both empty if it fails
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || host == "" || strings.ContainsAny(host, "/@ ") {
		return errors.New("want a host and a port, such as localhost:5901")
	}
	return nil
}
