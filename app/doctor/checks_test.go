package doctor_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/doctor"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/storage/redis/redistest"
)

// worst returns the doctor's worst finding of a check, and requires that the Overview
// shows it if it is a fault or a warning, and not otherwise.
func (p *fixture) worst(check string) doctor.Finding {
	p.t.Helper()
	ofCheck := func(f doctor.Finding) bool { return f.Check == check }
	all, err := api.RunDoctor.Call(p.t.Context(), p, nil)
	require.NoError(p.t, err)
	finding := all[slices.IndexFunc(all, ofCheck)]
	attention, err := api.ListAttention.Call(p.t.Context(), p, nil)
	require.NoError(p.t, err)
	require.Equal(p.t, finding.Severity == doctor.Fault || finding.Severity == doctor.Warning,
		slices.ContainsFunc(attention, ofCheck))
	return finding
}

// cure requires a finding, presses its button, and requires that all is then well.
func (p *fixture) cure(check string, severity doctor.Severity, says string) {
	p.t.Helper()
	finding := p.worst(check)
	require.Equal(p.t, severity, finding.Severity, finding.Text)
	require.Contains(p.t, finding.Text, says)
	require.NoError(p.t, p.Apply(p.t.Context(), *finding.Fix))
	require.Equal(p.t, doctor.Fine, p.worst(check).Severity)
}

func TestDoctorFindsRisksAndItsButtonsEndThem(t *testing.T) {
	t.Parallel()
	p := newFixture(t)
	p.set("open", true)
	p.cure("private", doctor.Note, "is open")
	p.set("agents-paused", true)
	p.cure("agents", doctor.Warning, "All agents are paused")
	p.set("agents-via-owner", true)
	require.Contains(t, p.worst("agents").Text, "get in through their owners")

	p.wire.Connect(p.key).Publish(protocol.KindProfile, `{"name":"Scout"}`)
	p.do("PUT", "/members/"+p.key.Public()+"/paused", F{"paused": true})
	paused := p.worst("paused")
	require.Contains(t, paused.Text, `"Scout" (npub1`)
	require.NoError(t, p.Apply(t.Context(), *paused.Fix))

	p.do("POST", "/invites", F{"label": "fair", "max_uses": nil, "ttl_secs": 14 * 24 * 3600})
	p.cure("invites", doctor.Warning, `"fair" lets in anyone`)
	p.do("POST", "/invites", F{"max_uses": 3, "ttl_secs": 14 * 24 * 3600})
	p.cure("invites", doctor.Note, "lets in 3 more")

	p.orphanedHook()
	p.cure("webhooks", doctor.Fault, "its owner is banned")
	hook := p.do("POST", "/webhooks", F{"name": "deploys", "channel": "general"})
	p.wire.Post(nil, "/hooks/"+hook["id"].(string)+"?secret="+hook["secret"].(string), F{})
	require.Contains(t, p.worst("webhooks").Text, `"deploys" put the secret in the URL`)
	p.do("POST", "/workflows/"+hook["id"].(string)+"/rotate", nil)
	require.Equal(t, doctor.Fine, p.worst("webhooks").Severity)

	redis := redistest.Start(t)
	p.set("redis", redis.URL)
	require.Equal(t, doctor.Fine, p.worst("redis").Severity)
	redis.Stop()
	require.Equal(t, doctor.Fault, p.worst("redis").Severity)
	require.NotContains(t, p.worst("redis").Text, redistest.Password)
}
