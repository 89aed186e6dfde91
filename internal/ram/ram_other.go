//go:build !linux && !darwin

package ram

// Bytes is unknown here, so the person names the model.
func Bytes() uint64 { return 0 }
