package doctor

import (
	"net/http"

	"github.com/dustin/go-humanize"

	"github.com/skep-relay/skep/app/config"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/host/keychain"
)

func checkRunning(d *Doctor) ([]Finding, error) {
	if d.Offline() {
		fix := &Fix{Label: "Start it", Command: "skep serve"}
		return []Finding{found(Warning, "The relay is not running, so nobody can get in.").with(fix)}, nil
	}
	return fine("The relay is running at %s.", d.address().WS())
}

func checkSettings(d *Doctor) (findings []Finding, _ error) {
	for _, notice := range d.Config().Notices() {
		findings = append(findings, found(Warning, "%s", notice))
	}
	return findings, nil
}

func checkKeyStore(d *Doctor) ([]Finding, error) {
	const inFiles = "The keys are in files, not in a keychain: whoever can read the data folder has them."
	switch {
	case d.Keys.Record.Store == keychain.InKeychain:
		return fine("The keys are in the system keychain.")
	case config.KeyStore.Get(d.Config()) == string(keychain.InFiles):
		return []Finding{found(Note, inFiles+" The setting key-store asks for that.")}, nil
	}

	return []Finding{found(Warning, inFiles).with(&Fix{
		Label: "Move to the keychain", Command: "skep serve --key-store keychain",
		Method: http.MethodPost, Path: "/keychain",
	})}, nil
}

func checkRedis(d *Doctor) ([]Finding, error) {
	url := config.Redis.Get(d.Config())
	if url == "" {
		return nil, nil
	}

	if err := daemon.PingRedis(d.ctx, url, d.Clock); err != nil {
		return []Finding{found(Fault, "Redis is down, and everyone is refused until it is back: %v.", err).
			with(&Fix{Label: "Open Settings", Screen: "settings"})}, nil
	}
	return fine("Redis answers.")
}

func checkDisk(d *Doctor) ([]Finding, error) {
	free, err := d.Folder.Free()
	if err != nil {
		return nil, err
	}
	return []Finding{diskFinding(free)}, nil
}

func diskFinding(free uint64) Finding {
	size := humanize.Bytes(free)
	if free >= humanize.GByte {
		return found(Fine, "The data folder's disk has %s free.", size)
	}

	severity := Warning
	if free < 100*humanize.MByte {
		severity = Fault
	}
	return found(severity, "The data folder's disk has only %s free. When it is full, nobody can write.", size).
		with(&Fix{Label: "Open Files", Command: "skep file usage", Screen: "files"})
}
