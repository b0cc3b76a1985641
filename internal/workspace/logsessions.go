package workspace

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"strconv"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"sqlpath.example/sqlpath.git/resolve"
)

// sessionID is a digest of a logged session's name, which may be of any length.
type sessionID [4]uint32

// noSession is that of a line that names none.
var noSession sessionID

// sessionIDOf keeps apart the logs of different jobs, which start from different states.
func sessionIDOf(job int, name string) (id sessionID) {
	if name == "" {
		return noSession
	}
	digest := sha256.Sum256([]byte(strconv.Itoa(job) + " " + name))
	for i := range id {
		id[i] = binary.LittleEndian.Uint32(digest[4*i:])
	}
	return id
}

// logSession is what the lines of one session have left so far.
type logSession struct {
	// states holds one for each world, which nothing changes. It is nil while the session is as it started.
	states []*resolve.Session
	// stated is the context that a line last gave, unless a statement may have changed it since.
	stated lineContext
	// unsure holds what its statements may have done, and the states do not show.
	unsure sightings
	// defined estimates the bytes of what its statements have added.
	defined int
}

// What logs may keep of their sessions, and the estimates for a session and for each statement that adds to one.
const (
	sessionsBudget = 64 << 20
	sessionBytes   = 1 << 10
	statementBytes = 1 << 10
)

func (s logSession) bytes() int { return sessionBytes + s.defined }

// logSessions keeps the sessions that were last used, within a budget of memory, and knows which it let go.
type logSessions struct {
	kept      *simplelru.LRU[sessionID, logSession]
	room      int
	forgotten sessionFilter
}

func newLogSessions(budget int) *logSessions {
	kept, _ := simplelru.NewLRU[sessionID, logSession](math.MaxInt, nil) // it fails only for a size below 1
	return &logSessions{kept: kept, room: budget}
}

var errSessionForgotten = errors.New("the sessions of the log hold too much, so what the earlier lines of this one did was forgotten")

// resume returns a session as it was left.
func (l *logSessions) resume(id sessionID) (logSession, error) {
	session, isKept := l.kept.Get(id)
	if !isKept && l.forgotten.has(id) {
		return session, errSessionForgotten
	}
	return session, nil
}

func (l *logSessions) keep(id sessionID, session logSession) {
	if session.states == nil {
		return
	}
	if old, isKept := l.kept.Peek(id); isKept {
		l.room += old.bytes()
	}
	l.kept.Add(id, session)
	l.room -= session.bytes()
	for l.room < 0 {
		oldID, old, _ := l.kept.RemoveOldest()
		l.room += old.bytes()
		l.forgotten.add(oldID)
	}
}

// sessionFilter is a Bloom filter. It may take a new session for one that it holds, and never
// the reverse. With a million in it, that happens to fewer than one in a million.
type sessionFilter []byte

const filterBytes = 16 << 20

func (f *sessionFilter) add(id sessionID) {
	if *f == nil {
		*f = make(sessionFilter, filterBytes)
	}
	for _, bit := range id {
		(*f)[bit/8%filterBytes] |= 1 << (bit % 8)
	}
}

func (f *sessionFilter) has(id sessionID) bool {
	for _, bit := range id {
		if *f == nil || (*f)[bit/8%filterBytes]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}
