package rfb

import (
	"cmp"
	"crypto/des"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"
)

// The security types that we speak.
const (
	securityNone     = 1
	securityPassword = 2
)

var securityNames = map[uint32]string{
	5: "RA2", 6: "RA2ne", 13: "RA2 with a user name", 16: "Tight", 17: "Ultra", 18: "TLS", 19: "VeNCrypt", 20: "SASL",
	21: "MD5", 22: "xvp", 30: "Apple Remote Desktop", 113: "MS-Logon II", 129: "RA2-256", 130: "RA2ne-256",
}

// The errors of VNC authentication.
var (
	ErrNoPassword    = errors.New("it wants a password")
	ErrWrongPassword = errors.New("it does not accept the password")
)

// A Refusal is the error for a server that turns us away. It holds the server's own words.
type Refusal string

func (e Refusal) Error() string { return fmt.Sprintf("it turns us away, saying %.200q", string(e)) }

// An Unsupported is the error for a server that offers only these security types.
type Unsupported []uint32

func (e Unsupported) Error() string {
	var names []string
	for _, kind := range e {
		names = append(names, fmt.Sprintf("%s (%d)", cmp.Or(securityNames[kind], "unknown"), kind))
	}
	return "it offers only unsupported security types: " + strings.Join(names, ", ")
}

func authenticate(conn io.ReadWriter, version int, password string) error {
	offered, err := readOffer(conn, version)
	if err != nil {
		return err
	}
	chosen, err := choose(offered, password)
	if err == nil && version != v33 {
		_, err = conn.Write([]byte{chosen})
	}
	if err == nil && chosen == securityPassword {
		err = answerChallenge(conn, password)
	}
	if err != nil || chosen == securityNone && version != v38 {
		return err
	}
	var failure uint32
	if err := read(conn, &failure); err != nil || failure == 0 {
		return err
	}
	var reason string
	if version == v38 {
		reason, _ = readText(conn) // the failure is plain without it
	}
	switch {
	case chosen == securityNone:
		return Refusal(reason)
	case reason == "":
		return ErrWrongPassword
	}
	return fmt.Errorf("%w, saying %.200q", ErrWrongPassword, reason)
}

// readOffer returns at least one type. In version 3.3, the server has already chosen.
func readOffer(r io.Reader, version int) (offered []uint32, err error) {
	if version == v33 {
		offered = make([]uint32, 1)
		err = read(r, offered)
	} else {
		offered, err = readList(r)
	}
	if err != nil || len(offered) > 0 && offered[0] != 0 {
		return offered, err
	}
	reason, err := readText(r)
	return nil, cmp.Or[error](err, Refusal(reason))
}

func readList(r io.Reader) (list []uint32, err error) {
	var count uint8
	if err := read(r, &count); err != nil {
		return nil, err
	}
	kinds := make([]byte, count)
	_, err = io.ReadFull(r, kinds)
	for _, kind := range kinds {
		list = append(list, uint32(kind))
	}
	return list, err
}

// choose uses a password if it can, since a server may let those without one only watch.
func choose(offered []uint32, password string) (byte, error) {
	switch takesPassword := slices.Contains(offered, securityPassword); {
	case takesPassword && password != "":
		return securityPassword, nil
	case slices.Contains(offered, securityNone):
		return securityNone, nil
	case takesPassword:
		return 0, ErrNoPassword
	}
	return 0, Unsupported(offered)
}

// answerChallenge keys DES with the password's first 8 bytes. Every server takes each of them mirrored, though the RFC does not say so.
func answerChallenge(conn io.ReadWriter, password string) error {
	var key [des.BlockSize]byte
	for i := range copy(key[:], password) {
		key[i] = bits.Reverse8(key[i])
	}
	cipher, err := des.NewCipher(key[:])
	if err != nil {
		return err
	}
	challenge := make([]byte, 2*des.BlockSize)
	if _, err := io.ReadFull(conn, challenge); err != nil {
		return err
	}
	for block := range slices.Chunk(challenge, des.BlockSize) {
		cipher.Encrypt(block, block)
	}
	_, err = conn.Write(challenge)
	return err
}
