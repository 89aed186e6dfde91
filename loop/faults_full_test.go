//go:build linux && full

package loop_test

import "testing"

func TestManySeededFaults(t *testing.T) { runFaultyTasks(t, 250) }
