//go:build !linux

package ocr

import (
	"os"
	"os/exec"
)

// newSheet makes the file through which a child is shown each page, and returns its name.
// Only its owner can read it, and it holds one line at a time.
func newSheet(*exec.Cmd) (sheet *os.File, name string, err error) {
	if sheet, err = os.CreateTemp("", "run-task-ocr-*.pgm"); err != nil {
		return nil, "", err
	}
	return sheet, sheet.Name(), nil
}

func discardSheet(sheet *os.File) {
	sheet.Close()
	os.Remove(sheet.Name())
}

// dieWithUs has nothing to add here: a child exits when its input ends.
func dieWithUs(*exec.Cmd) {}
