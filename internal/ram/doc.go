// Package ram says how much memory the machine has.
package ram
