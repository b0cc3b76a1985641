package audit

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// tasksAhead is how many tasks for each core may be under way or waiting their
// turn to be emitted. It is what bounds the memory of a run over a log.
const tasksAhead = 8

// InOrder works on tasks on all cores, and emits the results one at a time, in
// the order of the tasks. Emitting is serial, so work should leave it little to do.
// The workers read and emit for themselves: waking another goroutine to do
// either costs as much as a small task.
func InOrder[T, R any](ctx context.Context, tasks iter.Seq[T], work func(T) (R, error), emit func(R) error) error {
	next, stop := iter.Pull(tasks)
	defer stop()
	in, out := numberer[T]{next: next}, sequencer[R]{emit: emit, waiting: map[int]R{}}
	ahead := make(chan struct{}, runtime.GOMAXPROCS(0)*tasksAhead)
	return onAllCores(ctx, func(ctx context.Context) (more bool, err error) {
		select {
		case ahead <- struct{}{}:
		case <-ctx.Done():
			return false, ctx.Err()
		}
		task, number, ok := in.take()
		if !ok {
			<-ahead
			return false, nil
		}
		result, err := work(task)
		if err != nil {
			return false, err
		}
		emitted, err := out.put(number, result)
		for range emitted {
			<-ahead
		}
		return true, err
	})
}

// numberer hands out tasks with their place in the order.
type numberer[T any] struct {
	mu    sync.Mutex
	next  func() (T, bool)
	taken int
}

func (n *numberer[T]) take() (task T, number int, ok bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	task, ok = n.next()
	n.taken++
	return task, n.taken - 1, ok
}

// sequencer holds each result until those before it have been emitted.
type sequencer[R any] struct {
	mu      sync.Mutex
	emit    func(R) error
	waiting map[int]R
	due     int
}

// put returns how many results it emitted. After an error, none is ever due again.
func (s *sequencer[R]) put(number int, result R) (emitted int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting[number] = result
	for result, ok := s.waiting[s.due]; ok; result, ok = s.waiting[s.due] {
		delete(s.waiting, s.due)
		if err := s.emit(result); err != nil {
			return emitted, err
		}
		s.due, emitted = s.due+1, emitted+1
	}
	return emitted, nil
}

// each calls work for every item, on all cores.
func each[T any](ctx context.Context, items []T, work func(T) error) error {
	var taken atomic.Int64
	return onAllCores(ctx, func(context.Context) (more bool, err error) {
		if i := int(taken.Add(1)) - 1; i < len(items) {
			return true, work(items[i])
		}
		return false, nil
	})
}

// onAllCores repeats a step on each core until it finds no more to do, or fails on any.
func onAllCores(ctx context.Context, step func(context.Context) (more bool, err error)) error {
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for ctx.Err() == nil {
				if more, err := step(ctx); err != nil || !more {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// Headroom spaces out garbage collections until the function that it returns is
// called. Streaming keeps so little alive that they would otherwise run without
// pause, and stop every core each time. The bytes are never touched, so never resident.
func Headroom() (release func()) {
	ballast := make([]byte, 32<<20)
	return func() { runtime.KeepAlive(ballast) }
}
