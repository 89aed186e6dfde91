package xconn

import (
	"encoding/binary"
	"os"
	"strconv"

	"github.com/jezek/xgb"
)

const (
	cookieScheme = "MIT-MAGIC-COOKIE-1"
	familyLocal  = 256
	familyWild   = 65535
)

// findCookie returns the authority file's cookie for a display, or nil.
func findCookie(file string, addr address) []byte {
	data, _ := os.ReadFile(file) // many displays need no cookie
	hostname, _ := os.Hostname()
	var otherHost []byte
	for len(data) >= 2 {
		family := binary.BigEndian.Uint16(data)
		var host, number, scheme, cookie []byte
		data = data[2:]
		for _, field := range []*[]byte{&host, &number, &scheme, &cookie} {
			if len(data) < 2 || len(data) < 2+int(binary.BigEndian.Uint16(data)) {
				return otherHost
			}
			end := 2 + int(binary.BigEndian.Uint16(data))
			*field, data = data[2:end], data[end:]
		}
		if string(scheme) != cookieScheme || len(number) > 0 && string(number) != strconv.Itoa(addr.number) {
			continue
		}
		if family == familyWild || family == familyLocal && string(host) == hostname {
			return cookie
		}
		if addr.host == "" && family == familyLocal {
			otherHost = cookie // a container sees the host's file under another name
		}
	}
	return otherHost
}

// AuthorityFile returns the contents of a file that offers cookie to every display.
// It also names some local displays, for python-xlib, which knows no wildcard.
func AuthorityFile(cookie []byte, displays ...string) (file []byte) {
	add := func(family uint16, host, number string) {
		file = binary.BigEndian.AppendUint16(file, family)
		for _, field := range []string{host, number, cookieScheme, string(cookie)} {
			file = append(binary.BigEndian.AppendUint16(file, uint16(len(field))), field...)
		}
	}
	add(familyWild, "", "")
	hostname, _ := os.Hostname()
	for _, number := range displays {
		add(familyLocal, hostname, number)
	}
	return file
}

// greeting is the first request of a little-endian X11.0 connection.
func greeting(cookie []byte) []byte {
	scheme := cookieScheme
	if cookie == nil {
		scheme = ""
	}
	buf := make([]byte, 12+xgb.Pad(len(scheme))+xgb.Pad(len(cookie)))
	buf[0] = 'l'
	xgb.Put16(buf[2:], 11)
	xgb.Put16(buf[6:], uint16(len(scheme)))
	xgb.Put16(buf[8:], uint16(len(cookie)))
	copy(buf[12:], scheme)
	copy(buf[12+xgb.Pad(len(scheme)):], cookie)
	return buf
}
