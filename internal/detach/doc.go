// Package detach has the [Attributes] of a process that is to outlive the one that starts it.
package detach
