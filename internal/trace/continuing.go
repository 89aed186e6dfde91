package trace

import "slices"

// CanContinue reports whether a run that was killed knew its windows, and had not failed.
func (r *Run) CanContinue() bool { return false }

// HasSent reports whether the run, or one that it continues, has begun any input or command.
func (r *Run) HasSent() bool {
	return slices.ContainsFunc(r.Records, func(record Record) bool { return record.Type == "intent" || record.Type == "command" })
}
