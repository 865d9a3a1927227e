package backup_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/apptest"
	"github.com/skep-relay/skep/app/control/api"
)

func TestAWebhooksSignatureOutlastsNewKeysAndRestores(t *testing.T) {
	t.Parallel()
	skep, ctx := apptest.Start(t), t.Context()
	m := populate(t, skep)
	requireSigns := func(skep *apptest.Skep, when string) {
		t.Helper()
		require.Equal(t, http.StatusAccepted, skep.Wire().CallSigned(m.HookID, m.HookSecret).Status, when)
	}
	archive := backUp(t, skep)

	must(api.RotateRelayKey.Call(ctx, skep, nil))
	must(api.RotateHostKey.Call(ctx, skep, nil))
	requireSigns(skep, "with both keys new")

	must(restoreInto(t, skep.Dir, archive, passphrase, true))
	requireSigns(skep, "from a backup with both keys old")

	dir := t.TempDir()
	must(restoreInto(t, dir, archive, passphrase, false))
	requireSigns(m.startOn(t, dir), "in an empty folder")
}
