//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"sqlpath.example/sqlpath.git/resolve"
)

// tool is one tool's figures, in the form that peers/measure prints.
type tool struct {
	Name     string `json:"peer"`
	Version  string
	Resolved int
	Warm     struct{ Best, Median float64 } `json:"warm_us"`
	Cold     float64                        `json:"cold_ms"`
}

// warmRounds is as many as the peers get.
const warmRounds = 15

const launches = 7

func (b *bench) measurePeer(name, cases string) (tool, error) {
	cmd := exec.Command(filepath.Join(b.shared, "peers", "measure"), name, cases)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	var measured tool
	if err == nil {
		err = json.Unmarshal(out, &measured)
	}
	if err != nil {
		return tool{}, fmt.Errorf("measuring %s: %w", name, err)
	}
	return measured, nil
}

// warm times parsing and resolving each query, by the peers' method.
func (b *bench) warm() (err error) {
	ours := b.tools[0]
	if err := b.warmSQLPath(ours); err != nil {
		return err
	}
	var fastest, spark *tool
	for _, peer := range b.tools[1:] {
		if *peer, err = b.measurePeer(peer.Name, b.cases()); err != nil {
			return err
		}
		if fastest == nil || peer.Warm.Best < fastest.Warm.Best {
			fastest = peer
		}
		if peer.Name == "spark" {
			spark = peer
		}
	}
	compare := func(against string, peer *tool, goal string) {
		if peer != nil {
			b.addRow("Parse and resolve TPC-DS, against "+against, goal,
				fmt.Sprintf("%.0f µs a query; %s %.0f µs", ours.Warm.Best, peer.Name, peer.Warm.Best),
				fmt.Sprintf("%.1f× (medians %.1f×)", peer.Warm.Best/ours.Warm.Best, peer.Warm.Median/ours.Warm.Median))
		}
	}
	compare("the fastest peer", fastest, "at least 3×")
	compare("Spark's analyzer", spark, "at least 30×")
	return nil
}

func (b *bench) warmSQLPath(ours *tool) error {
	// With one processor, collecting garbage is timed too.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	session, err := sessionAfter(b.tpcds.creates...)
	if err != nil {
		return err
	}
	var times []float64
	for range 1 + warmRounds {
		began := time.Now()
		for _, sql := range b.tpcds.queries {
			if _, err := session.Resolve(context.Background(), sql); err != nil {
				return fmt.Errorf("%.60q: %w", sql, err)
			}
		}
		times = append(times, time.Since(began).Seconds()*1e6/float64(len(b.tpcds.queries)))
	}
	ours.Resolved = len(b.tpcds.queries)
	ours.Warm.Best, ours.Warm.Median = slices.Min(times[1:]), median(times[1:])
	return nil
}

func sessionAfter(statements ...string) (*resolve.Session, error) {
	session, err := resolve.NewSession()
	for i := 0; err == nil && i < len(statements); i++ {
		_, err = session.Exec(context.Background(), statements[i])
	}
	return session, err
}

// start times a process from its launch to its answer for the first query, the schema included.
func (b *bench) start() error {
	statements := append(slices.Clone(b.tpcds.creates), b.tpcds.queries[0])
	cases, err := b.write("first.jsonl", queryLog(len(statements), func(i int) string { return statements[i] }))
	if err != nil {
		return err
	}
	ours := b.tools[0]
	if ours.Cold, err = medianOf(launches, func() (float64, error) {
		used, err := b.sqlpath(nil, "run", cases)
		return used.wall.Seconds() * 1e3, err
	}); err != nil {
		return err
	}
	var fastest *tool
	for _, peer := range b.tools[1:] {
		if err := b.startPeer(peer, cases); err != nil {
			return err
		}
		if fastest == nil || peer.Cold < fastest.Cold {
			fastest = peer
		}
	}
	if fastest != nil {
		b.addRow("Process start to first answer, against the fastest peer", "at least 3×",
			fmt.Sprintf("%.1f ms; %s %.0f ms", ours.Cold, fastest.Name, fastest.Cold), times(fastest.Cold/ours.Cold))
	}
	return nil
}

func (b *bench) startPeer(peer *tool, cases string) (err error) {
	n := launches
	// Spark takes seconds to start, so one launch will do, and the warm part's is one.
	if peer.Name == "spark" {
		if n = 1; peer.Cold > 0 {
			return nil
		}
	}
	peer.Cold, err = medianOf(n, func() (float64, error) {
		measured, err := b.measurePeer(peer.Name, cases)
		peer.Version = measured.Version
		return measured.Cold, err
	})
	return err
}

func medianOf(n int, measure func() (float64, error)) (float64, error) {
	values := make([]float64, n)
	for i := range values {
		var err error
		if values[i], err = measure(); err != nil {
			return 0, err
		}
	}
	return median(values), nil
}
