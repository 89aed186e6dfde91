package rfb

import (
	"encoding/binary"
	"image"
)

// The kinds of message that a client sends.
const (
	sendPixelFormat uint8 = 0
	sendEncodings   uint8 = 2
	sendRequest     uint8 = 3
	sendKey         uint8 = 4
	sendPointer     uint8 = 5
)

// The encodings that we ask for.
const (
	encodingRaw         = 0
	encodingCopyRect    = 1
	encodingZRLE        = 16
	encodingDesktopSize = -223
	encodingCursor      = -239 // which keeps the pointer out of the screen's pixels
)

// Buttons is a set of the pointer's buttons. A notch of the wheel is a click of one.
type Buttons uint8

// The buttons.
const (
	Left Buttons = 1 << iota
	Middle
	Right
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// Request asks for all the pixels of an area, or only for those that change, once any do.
func Request(area image.Rectangle, onlyChanges bool) []byte {
	return encode(sendRequest, onlyChanges, uint16(area.Min.X), uint16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()))
}

// Key presses or releases the key of an X keysym.
func Key(symbol uint32, isDown bool) []byte { return encode(sendKey, isDown, [2]byte{}, symbol) }

// Pointer moves the pointer, and holds exactly these buttons.
func Pointer(at image.Point, held Buttons) []byte {
	return encode(sendPointer, held, uint16(at.X), uint16(at.Y))
}

// setPixelFormat asks for the layout of an [image.RGBA], with any value for alpha.
func setPixelFormat() []byte {
	const bitsPerPixel, depth, isBigEndian, isTrueColour = uint8(32), uint8(24), false, true
	maxima, shifts := [3]uint16{255, 255, 255}, [3]uint8{0, 8, 16}
	return encode(sendPixelFormat, [3]byte{}, bitsPerPixel, depth, isBigEndian, isTrueColour, maxima, shifts, [3]byte{})
}

func setEncodings() []byte {
	preferred := []int32{encodingCopyRect, encodingZRLE, encodingRaw, encodingDesktopSize, encodingCursor}
	return encode(sendEncodings, byte(0), uint16(len(preferred)), preferred)
}

func encode(fields ...any) (message []byte) {
	for _, field := range fields {
		message, _ = binary.Append(message, binary.BigEndian, field) // each has a fixed size
	}
	return message
}
