//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// usage is what one run of the command cost.
type usage struct {
	wall   time.Duration
	peakMB float64
}

// sqlpath runs the command and discards its output. Only diff is meant to have
// findings: any other status would mean that the wrong work was timed.
func (b *bench) sqlpath(env []string, args ...string) (usage, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(b.binary, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	began := time.Now()
	err := cmd.Run()
	used := usage{wall: time.Since(began)}
	if cmd.ProcessState == nil {
		return used, err
	}
	want := 0
	if args[0] == "diff" {
		want = 1
	}
	if cmd.ProcessState.ExitCode() != want {
		return used, fmt.Errorf("%s: %s, not %d\n%.2000s", cmd, cmd.ProcessState, want, &stderr)
	}
	used.peakMB = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS != "darwin" {
		used.peakMB *= 1024
	}
	return used, nil
}

// memory compares the peak over a log with that over one ten times as long.
func (b *bench) memory() error {
	audits, err := b.audits()
	if err != nil {
		return err
	}
	sizes := [2]int{100_000 / b.shrink, 1_000_000 / b.shrink}
	var logs [2]string
	for i, n := range sizes {
		if logs[i], err = b.write(fmt.Sprint(n, ".jsonl"), queryLog(n, shortQuery)); err != nil {
			return err
		}
	}
	for _, audit := range audits {
		var used [2]usage
		for i, log := range logs {
			if used[i], err = b.sqlpath(nil, slices.Concat(audit, []string{log})...); err != nil {
				return err
			}
		}
		b.addRow(fmt.Sprintf("Peak memory of `%s`, %d logged statements against %d", audit[0], sizes[1], sizes[0]), "at most 1.5×, under 200 MB",
			fmt.Sprintf("%.0f MB (in %.1f s); %.0f MB", used[1].peakMB, used[1].wall.Seconds(), used[0].peakMB),
			times(used[1].peakMB/used[0].peakMB))
	}
	return nil
}

// cores compares two cores with one, over TPC-DS as a log, as a folder of
// queries, and as a project whose files also create what other files read.
func (b *bench) cores() error {
	audits, err := b.audits()
	if err != nil {
		return err
	}
	queries := b.tpcds.queries
	n := 120 / b.shrink * len(queries)
	query := func(i int) string { return fmt.Sprintf("%s\n-- %d", queries[i%len(queries)], i) }
	log, err := b.write("tpcds.jsonl", queryLog(n, query))
	for i := 0; err == nil && i < n; i++ {
		file := fmt.Sprintf("%d/%d.sql", i/len(queries), i)
		if _, err = b.write("folder/"+file, script(query(i))); err == nil && i < n/3 {
			_, err = b.write("project/"+file, script(fmt.Sprintf("CREATE TABLE t%d (a INT, b STRING) USING parquet", i),
				fmt.Sprintf("CREATE VIEW v%d AS SELECT a FROM t%d", i, i/2), query(i)))
		}
	}
	if err != nil {
		return err
	}
	for _, audit := range audits {
		for _, input := range []struct{ kind, path string }{
			{"a log", log}, {"a folder", filepath.Join(b.scratch, "folder")}, {"a project", filepath.Join(b.scratch, "project")},
		} {
			seconds, err := inTurn(9, []string{"GOMAXPROCS=1", "GOMAXPROCS=2"}, func(setting string) (float64, error) {
				used, err := b.sqlpath([]string{setting}, slices.Concat(audit, []string{input.path})...)
				return used.wall.Seconds(), err
			})
			if err != nil {
				return err
			}
			one, two := seconds[0], seconds[1]
			b.addRow(fmt.Sprintf("`%s` of %d statements in %s, two cores against one", audit[0], n, input.kind), "at least 1.6×",
				fmt.Sprintf("%.2f s; %.2f s", slices.Min(two), slices.Min(one)),
				fmt.Sprintf("%s (medians %s)", times(slices.Min(one)/slices.Min(two)), times(median(one)/median(two))))
		}
	}
	return nil
}
