//go:build linux

package desktest

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A Postgres is a server of Debian's PostgreSQL, for one test.
type Postgres struct {
	URL string

	t             testing.TB
	programs, dir string
	port          string
	owner         *syscall.Credential
	server        *exec.Cmd
}

// StartPostgres makes an empty cluster, and serves it on a free port of loopback.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	dir, err := os.MkdirTemp("", "postgres-") //nolint:usetesting // only its owner can reach a test's own folder
	if err != nil || len(installed) == 0 {
		t.Fatalf("PostgreSQL is not installed, or has no folder: %v", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	p, password := &Postgres{t: t, programs: filepath.Dir(installed[len(installed)-1]), dir: dir, port: freePort(t)}, rand.Text()
	p.URL = fmt.Sprintf("postgres://jobs:%s@127.0.0.1:%s/postgres?sslmode=disable", password, p.port)
	Must(p.t, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o644))
	if os.Getuid() == 0 { // which it refuses to be
		nobody, err := user.Lookup("nobody")
		Must(p.t, err)
		id, _ := strconv.Atoi(nobody.Uid)
		p.owner = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
		Must(p.t, os.Chown(dir, id, id))
	}
	if output, err := p.command("initdb", "-D", "data", "-U", "jobs", "--pwfile", "password", "-A", "password", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	p.Start()
	t.Cleanup(p.Stop)
	return p
}

// Start serves it again after [Postgres.Stop].
func (p *Postgres) Start() {
	p.server = p.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", p.port, "-k", "", "-c", "shared_buffers=16MB")
	Must(p.t, p.server.Start())
	Eventually(p.t, "PostgreSQL is ready", func() bool { return p.command("pg_isready", "-h", "127.0.0.1", "-p", p.port).Run() == nil })
}

// Stop ends it as a crash would.
func (p *Postgres) Stop() {
	_ = p.server.Process.Signal(syscall.SIGQUIT)
	_ = p.server.Wait()
}

// ProcessorTime returns what the connections that have ended have used.
func (p *Postgres) ProcessorTime() time.Duration {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.server.Process.Pid))
	Must(p.t, err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[15:17], " "), &user, &system)
	Must(p.t, err)
	return (user + system) * tick
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(p.programs, program), args...)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	return command
}
