package spelling

import "testing"

func TestCheckHostPort(t *testing.T) {
	for text, isGood := range map[string]bool{
		"vm.example:5901": true, "[::1]:5901": true,
		"": false, "vm": false, "vm:": false, ":5901": false, "vm:0": false, "vm:65536": false, "vm:vnc": false,
		"vm::5901": false, "vnc://vm:5901": false, "ada@vm:5901": false,
	} {
		if err := CheckHostPort(text); (err == nil) != isGood {
			t.Errorf("%q: %v", text, err)
		}
	}
}
