// Gateway is a small example of a service that decides which SQL may go on to a cluster.
//
//	go run ./examples/gateway -config examples/gateway/gateway.toml
//	curl -H 'X-User: analyst' -d 'SELECT * FROM customers' localhost:8080
//
// It trusts the header X-User, so a real one would stand behind a proxy that signs users in.
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	file := flag.String("config", "gateway.toml", "the configuration `file`")
	address := flag.String("listen", "localhost:8080", "the `address` to serve")
	flag.Parse()

	g := &gateway{}
	if err := g.reload(context.Background(), *file); err != nil {
		log.Fatal(err)
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		for range hangups {
			if err := g.reload(context.Background(), *file); err != nil {
				log.Print("the old configuration stays: ", err)
			}
		}
	}()

	log.Print("listening on ", *address)
	server := &http.Server{Addr: *address, Handler: g, ReadTimeout: time.Minute}
	log.Fatal(server.ListenAndServe())
}
