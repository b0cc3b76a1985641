package service

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// outboxBytes bounds the replies that wait for their clients to read them.
	outboxBytes = 32 << 20
	// smallReply, such as a miss or an ordinary table, needs no room.
	smallReply = 32 << 10
	// chunkBytes is what a client must take within each spell of patience.
	chunkBytes = 256 << 10
)

// patience is how long a client may take over its reply.
type patience struct {
	// perChunk gives way to whenCrowded while other replies wait for room.
	perChunk, whenCrowded time.Duration
	inAll                 time.Duration
}

var defaultPatience = patience{perChunk: 10 * time.Second, whenCrowded: 500 * time.Millisecond, inAll: 2 * time.Minute}

// outbox sends replies, and drops the clients that do not read theirs.
type outbox struct {
	patience patience
	room     *semaphore.Weighted
	waiting  atomic.Int32
}

func newOutbox(p patience) *outbox {
	return &outbox{patience: p, room: semaphore.NewWeighted(outboxBytes)}
}

// reserve waits until there is room for a body, and returns the function that gives the room back.
func (o *outbox) reserve(ctx context.Context, body []byte) (release func(), err error) {
	if len(body) <= smallReply {
		return func() {}, nil
	}
	size := int64(min(len(body), outboxBytes))
	if !o.room.TryAcquire(size) {
		o.waiting.Add(1)
		defer o.waiting.Add(-1)
		if err := o.room.Acquire(ctx, size); err != nil {
			return nil, err
		}
	}
	return func() { o.room.Release(size) }, nil
}

// send writes a body. A write fails, and the server hangs up, once its deadline has passed.
func (o *outbox) send(w http.ResponseWriter, body []byte) {
	connection := http.NewResponseController(w)
	progress := make(chan struct{}, 1)
	var watching sync.WaitGroup
	if len(body) > smallReply {
		watching.Go(func() { o.dropIfCrowded(connection, progress) })
	}
	defer watching.Wait()
	defer close(progress)

	start := time.Now()
	for chunk := range slices.Chunk(body, chunkBytes) {
		left := o.patience.inAll - time.Since(start)
		_ = connection.SetWriteDeadline(time.Now().Add(min(o.patience.perChunk, left))) // a writer without deadlines is no socket
		if _, err := w.Write(chunk); err != nil {
			return
		}
		select {
		case progress <- struct{}{}:
		default:
		}
	}
}

// dropIfCrowded cuts a stalled write short when others need its room. It returns once progress is closed.
func (o *outbox) dropIfCrowded(connection *http.ResponseController, progress <-chan struct{}) {
	for {
		select {
		case _, isSending := <-progress:
			if !isSending {
				return
			}
		case <-time.After(o.patience.whenCrowded):
			if o.waiting.Load() > 0 {
				_ = connection.SetWriteDeadline(time.Now())
			}
		}
	}
}
