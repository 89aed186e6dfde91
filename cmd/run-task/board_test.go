package main

import "testing"

func TestOnlyShellsThatAreAlikeShareAWorker(t *testing.T) {
	first := profileOf([]string{"APP_ENV=staging", "HOME=/home/ada", "PWD=/a", "TMUX_PANE=%1"})
	if profileOf([]string{"PWD=/b", "HOME=/home/ada", "APP_ENV=staging", "SHLVL=2"}) != first {
		t.Error("another terminal gets another worker")
	}
	if profileOf([]string{"APP_ENV=live", "HOME=/home/ada", "PWD=/a", "TMUX_PANE=%1"}) == first {
		t.Error("a job would run with another shell's variables")
	}
}
