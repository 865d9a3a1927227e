package smart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/skep-relay/skep/relay/base/disk"
	"github.com/skep-relay/skep/relay/feature/git"
	"github.com/skep-relay/skep/relay/service/hosting/bare"
)

// capabilities are the parts of gitprotocol-pack(5) that a pusher may use.
const capabilities = "report-status delete-refs side-band-64k atomic ofs-delta object-format=sha1"

// openPush lists the refs, with the capabilities hidden behind the first.
func openPush(ctx context.Context, w io.Writer, repo *bare.Repository) error {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return err
	}
	if len(refs) == 0 {
		refs = git.Refs{"capabilities^{}": git.NoObject}
	}

	var b strings.Builder
	end := "\x00" + capabilities + "\n"
	for _, name := range refs.Names() {
		b.WriteString(packet(refs[name] + " " + name + end))
		end = "\n"
	}

	_, err = io.WriteString(w, greeting(Push)+b.String()+flush)
	return err
}

func (s *Server) push(ctx context.Context, x *exchange, repo *bare.Repository, grant Grant) error {
	body, err := x.body(grant.MaxPush)
	if err != nil {
		return err
	}

	asked, err := readCommands(io.LimitReader(body, maxTextSize))
	if err != nil {
		return malformed(err)
	}
	if len(asked.updates) == 0 {
		return nil // Git tries its credentials with an empty push before a large one.
	}

	outcome := repo.Push(ctx, bare.Push{
		Updates: asked.updates, Pack: body, MaxSize: grant.MaxSize,
		By: grant.By, Allow: grant.Allow, Moved: grant.Moved,
	})
	if outcome == nil {
		select {
		case s.pushed <- repo:
		default: // The next push will ask again.
		}
	} else if _, err := io.Copy(io.Discard, body); err != nil { // Git reads no reply until it has sent everything.
		return malformed(err)
	}

	reply, err := asked.reply(outcome)
	if err != nil {
		return err
	}

	_, err = io.WriteString(x, reply)
	return err
}

// commands is the part of a push that comes before the pack.
type commands struct {
	updates      []git.Update
	capabilities []string
}

var commandPattern = regexp.MustCompile(`^([0-9a-f]{40}) ([0-9a-f]{40}) ([^\x00]+)(?:\x00(.*))?$`)

func readCommands(r io.Reader) (c commands, _ error) {
	for {
		line, more, err := readLine(r)
		if err != nil {
			return c, err
		}
		if !more {
			return c, nil
		}

		// A shallow clone says where its history ends. It may push if we have the rest.
		if strings.HasPrefix(line, "shallow ") {
			continue
		}

		part := commandPattern.FindStringSubmatch(line)
		if part == nil {
			return c, errors.New("expected two SHA-1 object ids and a ref name")
		}

		update := git.Update{Old: part[1], New: part[2], Ref: part[3]}
		if len(c.updates) == git.MaxUpdates {
			return c, fmt.Errorf("a push updates at most %d refs", git.MaxUpdates)
		}
		if slices.ContainsFunc(c.updates, func(u git.Update) bool { return u.Ref == update.Ref }) {
			return c, fmt.Errorf("%q is updated twice", update.Ref)
		}

		c.updates = append(c.updates, update)
		c.capabilities = append(c.capabilities, strings.Fields(part[4])...)
	}
}

// reply words the outcome of a push as git's report. An outcome that has no
// place in a report comes back as the error.
func (c commands) reply(outcome error) (string, error) {
	denials, denied := errors.AsType[git.DeniedError](outcome)
	unfit, isUnfit := errors.AsType[*bare.UnfitError](outcome)
	var message, reason string
	switch {
	case denied:
		message = "error: push denied by policy (HTTP 403)\n"
		reason = "another ref of this push was refused"
	case isUnfit:
		message = unfit.Detail + "\n"
		reason = "the relay's git refused this push"
	case disk.IsFull(outcome): // Git would not show the text of an HTTP refusal.
		message = disk.ErrFull.Text + "\n"
		reason = "no room for this push"
	case outcome != nil:
		return "", outcome
	}

	var report strings.Builder
	report.WriteString(packet("unpack ok\n"))
	for _, u := range c.updates {
		if outcome == nil {
			report.WriteString(packet("ok " + u.Ref + "\n"))
		} else {
			report.WriteString(packet("ng " + u.Ref + " " + cmp.Or(denials[u.Ref], reason) + "\n"))
		}
	}

	report.WriteString(flush)
	if !slices.Contains(c.capabilities, "side-band-64k") {
		return report.String(), nil
	}
	return onBand(bandMessage, message) + onBand(bandData, report.String()) + flush, nil
}
