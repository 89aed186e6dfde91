//go:build !full

package loop_test

const faultyTasks = 20
