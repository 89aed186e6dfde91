package home

import "github.com/runtask/runtask/fault"

// TooNew is the error for something that a later run-task has stored, in a format past the newest that this one reads.
func TooNew(what string, version, newest int) error {
	return fault.New(fault.Usage, "%s has version %d, and this run-task reads up to %d", what, version, newest).WithHint("upgrade run-task")
}

// Cannot is the error for a deed in the folder that has failed, such as "write the trace". It is nil if err is.
func Cannot(deed string, err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Usage, "cannot %s: %w", deed, err).WithHint("set RUN_TASK_HOME to a folder that has room")
}
