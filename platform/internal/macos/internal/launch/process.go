//go:build unix

package launch

import (
	"cmp"
	"os"
	"slices"
	"sync"

	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// instancesOf goes by the bundle's name, since the system may run an app from a copy in another place.
func instancesOf(mac *native.Mac, bundle string, among []native.Process) []native.Process {
	return slices.DeleteFunc(slices.Clone(among), func(p native.Process) bool { return ExecutableOf(mac, p.PID).App() != nameOf(bundle) })
}

// A process is a child of ours. If that is open(1), it also stands for the app, which is launchd's child.
type process struct {
	*apps.Ending
	mac    *native.Mac
	child  *os.Process
	bundle string
	before []native.Process

	mu  sync.Mutex
	app native.Process // zero until it has been seen
}

// root returns the id of the process that was started, or 0 if it is not among all.
func (p *process) root(all []native.Process) int {
	switch {
	case p.IsOver():
		return 0
	case p.bundle == "":
		return p.child.Pid
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.app.PID == 0 {
		fresh := slices.DeleteFunc(slices.Clone(all), func(now native.Process) bool { return isAmong(p.before, now) })
		if found := instancesOf(p.mac, p.bundle, fresh); len(found) > 0 {
			p.app = slices.MinFunc(found, func(a, b native.Process) int { return cmp.Compare(a.Started, b.Started) })
		}
	}
	if !isAmong(all, p.app) {
		return 0
	}
	return p.app.PID
}

func isAmong(all []native.Process, p native.Process) bool {
	return slices.ContainsFunc(all, func(other native.Process) bool { return other.PID == p.PID && other.Started == p.Started })
}

func (p *process) Owns(pid int) bool {
	all := p.mac.Processes()
	return slices.Contains(lineage(all, pid), p.root(all))
}

func (p *process) Kill() {
	all := p.mac.Processes()
	root := p.root(all)
	for _, member := range all {
		if slices.Contains(lineage(all, member.PID), root) {
			p.mac.Kill(member.PID)
		}
	}
	_ = p.child.Kill() // it may have ended
}
