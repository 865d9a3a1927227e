package redis

import (
	"context"
	"fmt"
	"time"

	redigo "github.com/gomodule/redigo/redis"

	"github.com/skep-relay/skep/relay/service/replica"
)

const (
	// A listener pings Redis, and takes it for gone after a silence.
	pingEvery = time.Second
	silence   = 5 * time.Second
)

// Bus is a replica.Bus on a channel of Redis's.
type Bus struct {
	*Client
	// Relay is the relay's public key.
	Relay string
}

var _ replica.Bus = Bus{}

// channel names the database too, as Redis's channels belong to none.
func (b Bus) channel() string { return fmt.Sprintf("skep:%d:%s:commits", b.endpoint.database, b.Relay) }

// Publish implements replica.Bus.
func (b Bus) Publish(ctx context.Context, message []byte) error {
	_, err := b.command(ctx, "PUBLISH", b.channel(), message)
	return err
}

// Listen implements replica.Bus, on a connection of its own.
func (b Bus) Listen(ctx context.Context, ready func(), receive func([]byte)) error {
	dialing, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()

	conn, err := b.dial(dialing)
	if err != nil {
		return err
	}

	sub := redigo.PubSubConn{Conn: conn}
	ctx, stop := context.WithCancel(ctx)
	closed := make(chan struct{})
	defer func() {
		stop()
		<-closed
	}()

	go func() {
		defer close(closed)
		defer conn.Close() // which ends the wait below

		for err := sub.Subscribe(b.channel()); err == nil; err = sub.Ping("") {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pingEvery):
			}
		}
	}()

	for {
		switch heard := sub.ReceiveWithTimeout(silence).(type) {
		case redigo.Subscription:
			ready()
		case redigo.Message:
			receive(heard.Data)
		case error:
			return heard
		}
	}
}
