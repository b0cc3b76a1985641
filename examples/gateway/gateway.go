package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"sqlpath.example/sqlpath.git/resolve"
)

const (
	maxStatement = 1 << 20
	maxWait      = 10 * time.Second
)

// gateway keeps a session for each user, and judges their statements in it.
type gateway struct {
	config atomic.Pointer[config]
	users  sync.Map
}

// user takes one statement at a time, as a connection does.
type user struct {
	sync.Mutex
	session *resolve.Session
	// config is the one that the session last took its catalogs and defaults from.
	config *config
}

func (g *gateway) reload(ctx context.Context, file string) error {
	c, err := readConfig(ctx, file)
	if err == nil {
		g.config.Store(c)
	}
	return err
}

// judge returns the reasons to refuse a statement. With none, the statement has taken effect in the user's session.
func (g *gateway) judge(ctx context.Context, userName, sql string) (refusals []string) {
	c := g.config.Load()
	policy, isKnown := c.Users[userName]
	if !isKnown {
		return []string{"no such user"}
	}
	stored, _ := g.users.LoadOrStore(userName, &user{})
	u := stored.(*user)
	u.Lock()
	defer u.Unlock()
	if err := u.follow(c); err != nil {
		return []string{err.Error()}
	}
	// A statement that is refused must leave no trace, so it runs in a clone.
	trial := u.session.Clone()
	result, err := trial.Exec(ctx, sql, resolve.Lineage())
	refusals = policy.refusals(result, c.Settable)
	if refusals == nil {
		u.session = trial
	} else if err != nil {
		// The message may tell of objects that the user must not see, so only the log has it.
		log.Printf("%s: %q: %q", userName, result.SQL, err)
	}
	return refusals
}

// follow gives the session the catalogs and defaults of a configuration. What the user has SET stays.
func (u *user) follow(c *config) (err error) {
	if u.config == c {
		return nil
	}
	options := []resolve.Option{resolve.WithCatalogsOf(c.base), resolve.WithDefaultsOf(c.base)}
	if u.session == nil {
		u.session, err = resolve.NewSession(options...)
	} else {
		u.session, err = u.session.With(options...)
	}
	u.config = c
	return err
}

type answer struct {
	Allowed  bool     `json:"allowed"`
	Refusals []string `json:"refusals,omitempty"`
}

// ServeHTTP judges the statement in a request's body.
func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sql, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxStatement))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	refusals := g.judge(ctx, r.Header.Get("X-User"), string(sql))
	w.Header().Set("Content-Type", "application/json")
	if refusals != nil {
		w.WriteHeader(http.StatusForbidden)
	}
	_ = json.NewEncoder(w).Encode(answer{refusals == nil, refusals})
}
