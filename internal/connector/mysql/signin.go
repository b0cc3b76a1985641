package mysql

import (
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// noKey names a key that is too small to encrypt anything. The driver has no
// setting against fetching the server's key, but it fetches none if it has one.
const noKey = "sqlpath-no-key"

// prepareSignIn applies the options for sign-in.
func prepareSignIn(config *mysql.Config, options props.Options) error {
	config.User, config.Passwd = options.Get("user"), options.Get("password")
	// The server picks among the plugins that take a password, whichever the client names first.
	if plugin := options.Get("defaultAuthenticationPlugin"); plugin != "" && !strings.Contains(strings.ToLower(plugin), "password") {
		return props.UnsupportedOption("defaultAuthenticationPlugin")
	}
	mayFetchKey, err := options.Flag("allowPublicKeyRetrieval")
	if err != nil {
		return err
	}
	switch file := options.Get("serverRSAPublicKeyFile"); {
	case file != "":
		config.ServerPubKey, err = registerKey(file)
		if err != nil {
			return fmt.Errorf("the option serverRSAPublicKeyFile: %w", err)
		}
	case !mayFetchKey:
		mysql.RegisterServerPubKey(noKey, &rsa.PublicKey{N: big.NewInt(1), E: 3})
		config.ServerPubKey = noKey
	}
	return nil
}

// registerKey returns the name under which the driver knows the key in a PEM file.
func registerKey(file string) (string, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	block, _ := pem.Decode(text)
	if block == nil {
		return "", fmt.Errorf("%s is not PEM", file)
	}
	parsed, _ := x509.ParsePKIXPublicKey(block.Bytes)
	key, isRSA := parsed.(*rsa.PublicKey)
	if !isRSA {
		return "", fmt.Errorf("%s holds no RSA public key", file)
	}
	name := fmt.Sprintf("sqlpath-%x", sha256.Sum256(block.Bytes))
	mysql.RegisterServerPubKey(name, key)
	return name, nil
}

// signInError puts a failure of the driver in terms of the options.
func signInError(err error, config *mysql.Config) error {
	switch {
	case errors.Is(err, mysql.ErrUnknownPlugin):
		return errors.New("the account needs an authentication plugin that sqlpath does not support, such as Kerberos")
	case errors.Is(err, mysql.ErrCleartextPassword):
		return errors.New("the server asks for the password in clear, which goes only to a verified server: set sslMode=VERIFY_IDENTITY")
	case config.ServerPubKey == noKey && strings.HasPrefix(err.Error(), "failed to encrypt password"):
		return errors.New("without TLS, signing in needs the server's RSA key, and a key that is fetched may be anyone's: " +
			"use TLS, or set serverRSAPublicKeyFile, or allowPublicKeyRetrieval=true")
	}
	return err
}
