package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const connectTimeout = 5 * time.Second

// errURL says no more, since a parser's complaint may quote the password.
var errURL = errors.New(
	"must be a URL like postgres://USER:PASSWORD@HOST:5432/DATABASE, with any of @ / ? # % in the password " +
		"percent-encoded, and with parameters that are valid and name files that can be read")

// CheckURL returns an error, which completes the sentence "It ...", unless Open can read url.
func CheckURL(url string) error {
	_, err := parseURL(url)
	return err
}

func parseURL(url string) (*pgx.ConnConfig, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	scheme = strings.ToLower(scheme)
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errURL
	}

	// A stray @ means that part of the password would be taken for a name, and shown as one.
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, errURL
	}

	config, err := pgx.ParseConfig(scheme + "://" + rest)
	if err != nil {
		return nil, errURL
	}

	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "skep")
	config.RuntimeParams["client_encoding"] = "UTF8"
	return config, nil
}

// Name says which database a URL leads to, without the password.
func Name(url string) string {
	config, err := parseURL(url)
	if err != nil {
		return "PostgreSQL"
	}
	return name(config)
}

func name(config *pgx.ConnConfig) string {
	return fmt.Sprintf("PostgreSQL database %q at %s", cmp.Or(config.Database, config.User),
		net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))))
}
