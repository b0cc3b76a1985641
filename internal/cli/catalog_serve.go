package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/inventory"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/remote/web"
)

const serveTokenVariable = "SQLPATH_SERVE_TOKEN"

type serveFlags struct{ listen, tokenFile, certFile, keyFile string }

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve [NAME...]",
		Short: "Offer the catalogs over HTTP, as a connector service",
		Long: `Offer the named catalogs, or all, over the connector service's protocol.
Anywhere but on loopback it needs a token, from --token-file or ` + serveTokenVariable + `.
A client that does not read its reply is dropped.`,
		Example: `  sqlpath catalog serve --properties-file spark-defaults.conf

  # Elsewhere, use its catalog lake
  sqlpath --conf spark.sql.catalog.lake=service --conf spark.sql.catalog.lake.uri=http://127.0.0.1:8484`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, names []string) error { return a.serve(cmd.Context(), names, flags) },
	}
	cmd.Flags().StringVar(&flags.listen, "listen", "127.0.0.1:8484", "the `address` to listen on; port 0 picks a free one")
	cmd.Flags().StringVar(&flags.tokenFile, "token-file", "", "a `file` that holds the bearer token to demand")
	cmd.Flags().StringVar(&flags.certFile, "tls-cert", "", "a PEM `file` with the certificate, to serve HTTPS")
	cmd.Flags().StringVar(&flags.keyFile, "tls-key", "", "a PEM `file` with the certificate's key")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (f serveFlags) token() (string, error) {
	if f.tokenFile == "" {
		return os.Getenv(serveTokenVariable), nil
	}
	text, err := os.ReadFile(f.tokenFile)
	token := strings.TrimSpace(string(text))
	if err == nil && token == "" {
		err = fmt.Errorf("--token-file %s is empty", f.tokenFile)
	}
	return token, err
}

// open listens, and returns the URL to call.
func (f serveFlags) open(hasToken bool) (net.Listener, string, error) {
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	if err != nil {
		return nil, "", usagef("--listen: %v", err)
	}
	if !address.IP.IsLoopback() && !hasToken {
		return nil, "", usagef("--listen %s is not on loopback, so it needs a token: give --token-file or set %s", f.listen, serveTokenVariable)
	}
	var certificate tls.Certificate
	if f.certFile != "" {
		certificate, err = tls.LoadX509KeyPair(f.certFile, f.keyFile)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	}
	listener, err := web.Listen(address)
	if err != nil {
		return nil, "", err
	}
	if f.certFile == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	return tls.NewListener(listener, config), "https://" + listener.Addr().String(), nil
}

func (a *app) serve(ctx context.Context, names []string, flags serveFlags) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	token, err := flags.token()
	if err != nil {
		return err
	}
	listener, url, err := flags.open(token != "")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()

	// Clients have caches of their own, and confirm writes through here, so answers must be current.
	s := a.settings
	s.Cache.TTL = time.Nanosecond
	entries, err := inventory.Of(ctx, &a.starter, s, names)
	if err != nil {
		return err
	}
	catalogs := map[string]catalog.Catalog{}
	for _, entry := range entries {
		catalogs[entry.Name] = entry.Catalog
	}
	printer(a.stdout).Line("serving ", phrase.Count(len(catalogs), "catalog"), " at ", url)
	return web.Serve(ctx, listener, connect.NewHandler(catalogs, token))
}
