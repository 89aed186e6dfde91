// Package home says where run-task keeps what it stores.
package home

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/runtask/runtask/fault"
)

// Dir returns RUN_TASK_HOME, or the system's usual folder for a user's data. It need not exist yet.
func Dir(getenv func(string) string) (string, error) {
	if dir := getenv("RUN_TASK_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		if dir, err := os.UserConfigDir(); err == nil {
			return filepath.Join(dir, "run-task"), nil
		}
	}
	if dir := getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "run-task"), nil
	}
	if dir := getenv("HOME"); dir != "" {
		return filepath.Join(dir, ".local", "share", "run-task"), nil
	}
	return "", fault.New(fault.Usage, "no folder for stored data: HOME is not set").WithHint("set RUN_TASK_HOME")
}
