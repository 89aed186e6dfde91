//go:build full

package main

import "testing"

func TestManyRowsAreEntered(t *testing.T) { enterRows(t, 200) }
