package action

// An Effect says what came of an action. That input was sent is not that it worked.
type Effect string

// The effects.
const (
	Changed   Effect = "changed"
	Unchanged Effect = "none"
	Unknown   Effect = "unknown"
	NotSent   Effect = "not_sent"
)

// A Divergence is something that happened around an action, and that a plan may not have reckoned with.
type Divergence string

// The divergences.
const (
	FocusLost  Divergence = "focus_lost" // another window took the keyboard
	NewDialog  Divergence = "new_dialog"
	WindowGone Divergence = "window_gone"
	AppHung    Divergence = "app_hung"
	TextLost   Divergence = "text_lost" // a field holds less than was typed into it
)
