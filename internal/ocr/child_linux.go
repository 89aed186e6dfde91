package ocr

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// newSheet makes the file through which cmd is shown each page, and returns cmd's name for it.
// It is in memory, so nothing of the screen reaches a disk.
func newSheet(cmd *exec.Cmd) (sheet *os.File, name string, err error) {
	fd, err := unix.MemfdCreate("page", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, "", err
	}
	sheet = os.NewFile(uintptr(fd), "page")
	cmd.ExtraFiles = []*os.File{sheet}
	return sheet, "/proc/self/fd/3", nil
}

func discardSheet(sheet *os.File) { sheet.Close() }

// dieWithUs covers a child that is too stuck to see its input end. The signal also comes
// if the thread that started it ends, which the pool takes as any other crash.
func dieWithUs(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
