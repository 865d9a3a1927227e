package cli

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jonboulle/clockwork"
	"github.com/spf13/cobra"

	"github.com/skep-relay/skep/app/host/datadir"
	"github.com/skep-relay/skep/app/member/client"
	"github.com/skep-relay/skep/relay/feature/invite"
	"github.com/skep-relay/skep/relay/feature/profile"
	"github.com/skep-relay/skep/relay/protocol"
)

// joining is one run of "skep join".
type joining struct {
	*app
	name     string
	accepted bool
	form     credentialFlags
}

func joinCommand(a *app) *cobra.Command {
	j := &joining{app: a}
	cmd := &cobra.Command{
		Use: "join LINK", Short: "Claim an invite from this machine, and print the variables to use it with",
		Long: `Claim an invite for the key in BUZZ_PRIVATE_KEY, or else for a new one, and print the
variables that "skep send", "tail", "mcp" and Buzz's tools read. It needs no data folder.

If the invite needs approval, it leaves the name and exits 1. Run it again once you are
admitted. Until then a new key is kept in your cache folder.`,
		Example: `  skep join http://skep.local:3000/invite/v2.… --name scout > scout.env`,
		RunE:    j.run,
	}
	cmd.Flags().StringVar(&j.name, "name", "",
		"the `name` that people see and mention (default: the key's own, or this machine's)")
	cmd.Flags().BoolVar(&j.accepted, "accept-policy", false,
		"accept the join policy, with any statement of age, without being asked")
	j.form.add(cmd)
	return cmd
}

func (j *joining) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	relay, code, err := client.ParseLink(args[0])
	if err != nil {
		return err
	}
	audience, err := client.ParseAudience(j.form.respondTo)
	if err != nil {
		return err
	}
	name, err := profile.CleanName(cmp.Or(j.name, machineName()))
	if err != nil {
		return err
	}
	waiting := waitingKeyFor(code, name)
	key, given, err := j.key(waiting)
	if err != nil {
		return err
	}
	c := client.New(client.Identity{Relay: relay, Key: key}, clockwork.NewRealClock())
	err = c.Join(ctx, code, name, func(p client.Policy) error { return j.accept(ctx, p) })
	if client.IsWaiting(err) && !given {
		return errors.Join(err, waiting.save(key))
	}
	if err != nil {
		return err
	}
	if !given {
		waiting.forget()
	}

	// The invite is used, so from here on nothing may keep the key from being printed.
	var undone []error
	if name, err = c.Introduce(ctx, name, j.name != ""); err != nil {
		name = ""
		undone = append(undone, fmt.Errorf("its profile was not published: %s", plain(err.Error())))
	}
	if err := joinGeneral(ctx, c); err != nil {
		undone = append(undone, fmt.Errorf("it has not joined #general: %s", plain(err.Error())))
	}
	admins, err := c.Admins(ctx)
	if err != nil {
		undone = append(undone, fmt.Errorf("the community's admins are not known: %s", plain(err.Error())))
	}

	credentials := c.Credentials(audience.WithAdmins(admins))
	result := struct {
		Name string `json:"name"`
		client.Credentials
	}{name, credentials}
	news := fmt.Sprintf("Joined %s as %s.", relay, cmp.Or(plain(name), credentials.Npub))
	if err := j.form.print(j.printer(cmd), result, credentials, news); err != nil {
		return err
	}
	if len(undone) > 0 {
		return fmt.Errorf("%w\nThe printed lines work: to finish, join again with them as --env-file",
			errors.Join(undone...))
	}
	return nil
}

// joinGeneral adds a person to #general, if the community has one that is in use.
func joinGeneral(ctx context.Context, c *client.Client) error {
	if c.Tag != nil { // an invite for agents names its own channels
		return nil
	}

	channels, err := c.Channels(ctx)
	if err != nil {
		return err
	}
	isDefault := func(ch client.Channel) bool { return ch.Name == defaultChannel && !ch.Archived }
	if !slices.ContainsFunc(channels, isDefault) {
		return nil
	}

	_, err = c.JoinChannel(ctx, defaultChannel)
	return err
}

func machineName() string {
	host, _ := os.Hostname() // there is a name to fall back on
	host, _, _ = strings.Cut(host, ".")
	return cmp.Or(host, "agent")
}

// key returns the key to join with, and whether the user gave it.
func (j *joining) key(waiting waitingKey) (key *protocol.Signer, given bool, err error) {
	getenv, err := j.variables()
	if err != nil {
		return nil, false, err
	}
	if strings.TrimSpace(getenv(client.KeyVar)) == "" {
		key, err = waiting.loadOrNew()
		return key, false, err
	}
	key, err = protocol.ParseSecret(getenv(client.KeyVar))
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", client.KeyVar, err)
	}
	return key, true, nil
}

// accept shows the policy, and returns nil only for the flag or a yes.
func (j *joining) accept(ctx context.Context, p client.Policy) error {
	for _, part := range [][2]string{{"Terms of service", p.Terms}, {"Privacy policy", p.Privacy}} {
		if part[1] != "" {
			fmt.Fprintf(os.Stderr, "%s:\n\n  %s\n\n", part[0], indented(part[1]))
		}
	}
	if p.RequireAge {
		fmt.Fprintln(os.Stderr, "By joining you state that you are 18 or older.")
	}
	if j.accepted {
		return nil
	}

	answers := make(chan string, 1)
	go func() { answers <- ask("Accept this and join? [y/N] ") }()

	select {
	case answer := <-answers:
		if isYes(answer) {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("the join policy was not accepted, and the invite is unused; answer yes, or give --accept-policy")
}

// waitingKey is the file that keeps a new key while its request waits, so that the same
// "skep join" comes back as the same guest. It is "" for a user who has no cache folder.
type waitingKey string

func waitingKeyFor(code, name string) waitingKey {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}

	id := hex.EncodeToString(invite.Hash(code + " " + name)[:8])
	return waitingKey(filepath.Join(cache, "skep", "waiting-"+id))
}

// loadOrNew returns the key that waits, or else a new one.
func (w waitingKey) loadOrNew() (*protocol.Signer, error) {
	secret, err := os.ReadFile(string(w))
	if err != nil { // if the folder is out of reach, save will say so
		return protocol.NewSigner(), nil //nolint:nilerr // no key waits
	}

	return protocol.ParseSecret(string(secret))
}

func (w waitingKey) save(key *protocol.Signer) error {
	if w == "" {
		return errors.New("this user has no cache folder to keep the new key in: set BUZZ_PRIVATE_KEY and ask again")
	}
	if err := os.MkdirAll(filepath.Dir(string(w)), 0o700); err != nil {
		return err
	}

	return datadir.WriteFile(string(w), []byte(key.Secret()))
}

func (w waitingKey) forget() {
	_ = os.Remove(string(w)) // most invites need no approval, and leave no file
}
