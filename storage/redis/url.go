package redis

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"

	redigo "github.com/gomodule/redigo/redis"
)

// errURL says no more, since a parser's complaint may quote the password.
var errURL = errors.New(
	"must be a URL like redis://:password@localhost:6379/0, with any punctuation in the password percent-encoded")

// endpoint is what a URL says. The library reads URLs only as it dials, and none for a socket file.
type endpoint struct {
	network, address string
	database         int
	options          []redigo.DialOption
}

// CheckURL returns the error that Open would.
func CheckURL(address string) error {
	_, err := parse(address)
	return err
}

func parse(address string) (e endpoint, _ error) {
	u, err := url.Parse(address)
	if err != nil {
		return e, errURL
	}

	// A # or ? in a password ends the host early, and makes the password's start the port.
	if u.Fragment != "" || u.Opaque != "" {
		return e, errURL
	}

	database := strings.TrimPrefix(u.Path, "/")
	switch {
	case u.Scheme == "unix" && u.Path != "":
		e.network = "unix"
		e.address = u.Path
		database = strings.TrimPrefix(u.RawQuery, "db=")
	case (u.Scheme == "redis" || u.Scheme == "rediss") && u.RawQuery == "":
		e.network = "tcp"
		e.address = net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "6379"))
	default:
		return e, errURL
	}

	e.database, err = strconv.Atoi(cmp.Or(database, "0"))
	if err != nil {
		return e, errURL
	}
	if e.database < 0 {
		return e, errURL
	}

	password, _ := u.User.Password()
	e.options = []redigo.DialOption{
		redigo.DialUsername(u.User.Username()), redigo.DialPassword(password), redigo.DialDatabase(e.database),
		redigo.DialUseTLS(u.Scheme == "rediss"), redigo.DialTLSHandshakeTimeout(DefaultTimeout),
	}

	return e, nil
}
