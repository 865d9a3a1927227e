package control

import (
	"net/http"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/host/keychain"
)

func checkRunning(c *call) ([]Finding, error) {
	if c.Offline() {
		return []Finding{found(Warning, "The relay is not running, so nobody can get in.").with(&Fix{Label: "Start it", Command: "skep serve"})}, nil
	}
	return []Finding{found(Fine, "The relay is running at %s.", c.address().WS())}, nil
}

func checkSettings(c *call) ([]Finding, error) {
	return listOf(c.Config().Notices(), func(notice string) Finding { return found(Warning, "%s", notice) }), nil
}

func checkKeyStore(c *call) ([]Finding, error) {
	const inFiles = "The keys are in files, not in a keychain: whoever can read the data folder has them."
	switch {
	case c.Keys.Record.Store == keychain.InKeychain:
		return []Finding{found(Fine, "The keys are in the system keychain.")}, nil
	case config.KeyStore.Get(c.Config()) == string(keychain.InFiles):
		return []Finding{found(Note, inFiles+" The setting key-store asks for that.")}, nil
	}
	return []Finding{found(Warning, inFiles).with(&Fix{
		Label: "Move to the keychain", Command: "skep serve --key-store keychain", Method: http.MethodPost, Path: "/keychain",
	})}, nil
}

func (s *Server) moveToKeychain(r *http.Request) (any, error) {
	return nil, s.daemon.MoveToKeychain(r.Context())
}

func checkRedis(c *call) ([]Finding, error) {
	url := config.Redis.Get(c.Config())
	if url == "" {
		return nil, nil
	}
	if err := ping(c.ctx, url, c.Clock); err != nil {
		return []Finding{found(Fault, "Redis is down, and everyone is refused until it is back: %v.", err).
			with(&Fix{Label: "Open Settings", Screen: "settings"})}, nil
	}
	return []Finding{found(Fine, "Redis answers.")}, nil
}

func checkDisk(c *call) ([]Finding, error) {
	free, err := c.Folder.Free()
	if err != nil {
		return nil, err
	}
	return []Finding{diskFinding(free)}, nil
}

func diskFinding(free uint64) Finding {
	finding := found(Warning, "The data folder's disk has only %s free. When it is full, nobody can write.", humanize.Bytes(free)).
		with(&Fix{Label: "Open Files", Command: "skep file usage", Screen: "files"})
	switch {
	case free >= humanize.GByte:
		return found(Fine, "The data folder's disk has %s free.", humanize.Bytes(free))
	case free < 100*humanize.MByte:
		finding.Severity = Fault
	}
	return finding
}
