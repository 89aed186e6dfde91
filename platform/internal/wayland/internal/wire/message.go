//go:build linux

// Package wire speaks Wayland's wire format, and knows no protocol but that of the display and its registry.
//
// [Dial] connects, [Conn.Bind] gets an [Object] to send requests to, and [Conn.Roundtrip] says whether they were taken.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
)

const (
	headerSize = 8
	wordSize   = 4
)

var errMalformed = errors.New("it sent a malformed message")

// NewID stands among a request's arguments for the object that it creates.
type NewID struct{}

// An Event is a message from the compositor. Its arguments are read in order.
// Reading past their end gives zero values, and ends the connection.
type Event struct {
	Opcode uint16

	sender      uint32
	arguments   []byte
	files       *[]*os.File
	isMalformed bool
}

// encode takes arguments of the types int, uint32, string, Object and NewID. A file travels beside the message.
func encode(sender uint32, opcode uint16, created uint32, arguments []any) (message []byte, files []*os.File) {
	message = make([]byte, headerSize, 64)
	word := func(value uint32) { message = binary.NativeEndian.AppendUint32(message, value) }
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case int:
			word(uint32(argument))
		case uint32:
			word(argument)
		case Object:
			word(argument.id)
		case NewID:
			word(created)
		case string:
			word(uint32(len(argument) + 1))
			message = append(append(message, argument...), make([]byte, wordSize-len(argument)%wordSize)...)
		case *os.File:
			files = append(files, argument)
		default:
			panic(fmt.Sprintf("wire: an argument cannot be a %T", argument))
		}
	}
	binary.NativeEndian.PutUint32(message, sender)
	binary.NativeEndian.PutUint32(message[wordSize:], uint32(len(message))<<16|uint32(opcode))
	return message, files
}

// cut takes the first message off a stream. The event is nil if that has not arrived in full.
func cut(stream []byte) (e *Event, rest []byte, err error) {
	if len(stream) < headerSize {
		return nil, stream, nil
	}
	sizeAndOpcode := binary.NativeEndian.Uint32(stream[wordSize:])
	switch size := int(sizeAndOpcode >> 16); {
	case size < headerSize || size%wordSize != 0:
		return nil, stream, errMalformed
	case size > len(stream):
		return nil, stream, nil
	default:
		return &Event{Opcode: uint16(sizeAndOpcode), sender: binary.NativeEndian.Uint32(stream), arguments: stream[headerSize:size]}, stream[size:], nil
	}
}

// Uint reads a number, or an object's id.
func (e *Event) Uint() uint32 {
	if len(e.arguments) < wordSize {
		e.isMalformed = true
		return 0
	}
	value := binary.NativeEndian.Uint32(e.arguments)
	e.arguments = e.arguments[wordSize:]
	return value
}

// Int reads a signed number.
func (e *Event) Int() int { return int(int32(e.Uint())) }

// Text reads a string.
func (e *Event) Text() string {
	size := uint64(e.Uint()) // with its final zero
	padded := (size + wordSize - 1) / wordSize * wordSize
	if size == 0 {
		return ""
	}
	if padded > uint64(len(e.arguments)) || e.arguments[size-1] != 0 {
		e.isMalformed = true
		return ""
	}
	text := string(e.arguments[:size-1])
	e.arguments = e.arguments[padded:]
	return text
}

// File reads a file, which the caller must close. It is nil if none came.
func (e *Event) File() *os.File {
	if e.files == nil || len(*e.files) == 0 {
		e.isMalformed = true
		return nil
	}
	file := (*e.files)[0]
	*e.files = (*e.files)[1:]
	return file
}
