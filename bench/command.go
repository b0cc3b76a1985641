//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// command is a run of sqlpath whose output is discarded.
type command struct {
	binary    string
	args, env []string
	// status is how it must exit. Any other would mean that the wrong work was timed.
	status int
}

// usage is what one run cost.
type usage struct {
	wall, cpu time.Duration
	peakMB    float64
}

func (b *bench) sqlpath(args ...string) command {
	return command{binary: b.binary, args: args}
}

func (c command) on(input string) command {
	c.args = append(slices.Clone(c.args), input)
	return c
}

func (c command) onCores(n int) command {
	c.env = []string{fmt.Sprint("GOMAXPROCS=", n)}
	return c
}

func (c command) cpuSeconds() (float64, error) {
	used, err := c.run()
	return used.cpu.Seconds(), err
}

func (c command) wallSeconds() (float64, error) {
	used, err := c.run()
	return used.wall.Seconds(), err
}

func (c command) run() (usage, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(c.binary, c.args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), c.env...), &stderr
	began := time.Now()
	err := cmd.Run()
	state := cmd.ProcessState
	if state == nil {
		return usage{}, err
	}
	if state.ExitCode() != c.status {
		return usage{}, fmt.Errorf("%s: %s, not %d\n%.2000s", cmd, state, c.status, &stderr)
	}
	used := usage{wall: time.Since(began), cpu: state.UserTime() + state.SystemTime()}
	used.peakMB = float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS != "darwin" {
		used.peakMB *= 1024
	}
	return used, nil
}

// memory compares the peak over a log with that over one ten times as long.
func (b *bench) memory() error {
	n := 1_000_000 / b.shrink
	long, short := b.write("long.jsonl", queryLog(n, shortQuery)), b.write("short.jsonl", queryLog(n/10, shortQuery))
	for _, audit := range b.audits() {
		more, longErr := audit.on(long).run()
		less, shortErr := audit.on(short).run()
		if err := errors.Join(longErr, shortErr); err != nil {
			return err
		}
		b.addRow(fmt.Sprintf("Peak memory of `%s`, %d logged statements against %d", audit.args[0], n, n/10), "at most 1.5×, under 200 MB",
			fmt.Sprintf("%.0f MB (in %.1f s); %.0f MB", more.peakMB, more.wall.Seconds(), less.peakMB), times(more.peakMB/less.peakMB))
	}
	return nil
}

// cores compares two cores with one, over TPC-DS as a log, as a folder of
// queries, and as a project whose files also create what other files read.
func (b *bench) cores() error {
	n := 120 / b.shrink * len(b.tpcds.queries)
	b.write("log/tpcds.jsonl", queryLog(n, b.tpcds.query))
	for i := range n {
		file := fmt.Sprintf("%d/%d.sql", i/len(b.tpcds.queries), i)
		b.write("folder/"+file, script(b.tpcds.query(i)))
		if i < n/3 {
			b.write("project/"+file, script(fmt.Sprintf("CREATE TABLE t%d (a INT, b STRING) USING parquet", i),
				fmt.Sprintf("CREATE VIEW v%d AS SELECT a FROM t%d", i, i/2), b.tpcds.query(i)))
		}
	}
	for _, audit := range b.audits() {
		for _, input := range []string{"log/tpcds.jsonl", "folder", "project"} {
			run := audit.on(filepath.Join(b.scratch, input))
			seconds, err := inTurn(9, []command{run.onCores(1), run.onCores(2)}, command.wallSeconds)
			if err != nil {
				return err
			}
			one, two := median(seconds[0]), median(seconds[1])
			kind, _, _ := strings.Cut(input, "/")
			b.addRow(fmt.Sprintf("`%s` of %d statements in a %s, two cores against one", audit.args[0], n, kind), "at least 1.6×",
				fmt.Sprintf("%.2f s; %.2f s", two, one), times(one/two))
		}
	}
	return nil
}

// regression compares this build with the one that -against names.
func (b *bench) regression() error {
	if b.against == "" {
		return nil
	}
	other, err := b.otherBuild()
	if err != nil {
		return err
	}
	log := b.write("regression.jsonl", queryLog(50/b.shrink*len(b.tpcds.queries), b.tpcds.query))
	check := b.sqlpath("check", "-i", b.write("schema.sql", script(b.tpcds.creates...)), log).onCores(1)
	return errors.Join(
		b.compareBuilds("`check` of TPC-DS on one core", 11, check, other),
		b.compareBuilds("Start to first answer", 101, b.sqlpath("run", b.firstQuery()), other))
}

func (b *bench) compareBuilds(work string, rounds int, ours command, otherBinary string) error {
	theirs := ours
	theirs.binary = otherBinary
	seconds, err := inTurn(rounds, []command{ours, theirs}, command.cpuSeconds)
	if err == nil {
		b.addCPURow(work+", against "+b.against, "at most 1.1×", median(seconds[0]), median(seconds[1]))
	}
	return err
}

// otherBuild returns the command that -against names, after building it if that is a git revision.
func (b *bench) otherBuild() (string, error) {
	if info, err := os.Stat(b.against); err == nil && !info.IsDir() {
		return filepath.Abs(b.against)
	}
	const build = `mkdir "$2" && git archive "$1" | tar -x -C "$2" && go build -C "$2" -trimpath -o sqlpath ./cmd/sqlpath`
	folder := filepath.Join(b.scratch, "other")
	if out, err := exec.Command("sh", "-c", build, "sh", b.against, folder).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", b.against, err, out)
	}
	return filepath.Join(folder, "sqlpath"), nil
}
