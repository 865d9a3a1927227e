package control

import (
	"context"
	"errors"
	"net/http"

	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/doctor"
)

var doorRoutes = []route{
	{"GET /door", func(c *call) (any, error) { return c.doctor().Refusals() }},
	{"DELETE /door", clearRefusals},
}

func (c *call) doctor() *doctor.Doctor { return doctor.New(c.ctx, c.Instance, c.community) }

// Attention returns the faults and warnings of the quick checks, the worst first.
func (c *Client) Attention(ctx context.Context) ([]doctor.Finding, error) {
	return request[[]doctor.Finding](ctx, c, http.MethodGet, "/attention", nil)
}

func (s *Server) attention(r *http.Request) (any, error) {
	return s.examine(r, (*doctor.Doctor).Attention)
}

// Doctor returns every finding of every check, the worst first.
func (c *Client) Doctor(ctx context.Context) ([]doctor.Finding, error) {
	return request[[]doctor.Finding](ctx, c, http.MethodGet, "/doctor", nil)
}

func (s *Server) doctor(r *http.Request) (any, error) {
	return s.examine(r, (*doctor.Doctor).Findings)
}

// examine also answers for a relay that cannot open.
func (s *Server) examine(r *http.Request, checks func(*doctor.Doctor) []doctor.Finding) (any, error) {
	findings, err := s.withRelay(r, func(c *call) (any, error) { return checks(c.doctor()), nil })
	if p := s.daemon.Problem(); p != nil && errors.Is(err, daemon.ErrNotRunning) {
		return doctor.Down(p), nil
	}
	return findings, err
}

// Apply makes a fix's call, as its button does.
func (c *Client) Apply(ctx context.Context, fix doctor.Fix) error {
	return c.Do(ctx, fix.Method, fix.Path, fix.Body, nil)
}

// DoorLog returns who was turned away since the relay opened, by cause, the latest first.
func (c *Client) DoorLog(ctx context.Context) ([]doctor.Refusals, error) {
	return request[[]doctor.Refusals](ctx, c, http.MethodGet, "/door", nil)
}

// ClearDoorLog forgets what DoorLog returns.
func (c *Client) ClearDoorLog(ctx context.Context) error {
	return c.Do(ctx, http.MethodDelete, "/door", nil, nil)
}

func clearRefusals(c *call) (any, error) {
	c.doctor().ClearRefusals()
	return nil, nil
}

type reachQuestion struct {
	URL string `json:"url"`
}

// TestAddress calls one of the relay's addresses, or with "" the public URL, as a
// client would. The error says at which step it does not lead back here.
func (c *Client) TestAddress(ctx context.Context, address string) (doctor.Reach, error) {
	return request[doctor.Reach](ctx, c, http.MethodPost, "/sharing/test", reachQuestion{address})
}

func testAddress(c *call, in reachQuestion) (any, error) { return c.doctor().TestAddress(in.URL) }

func (s *Server) pingRedis(r *http.Request) (any, error) {
	in, err := decode[reachQuestion](r)
	if err != nil {
		return nil, err
	}
	return nil, doctor.TestRedis(r.Context(), s.daemon, in.URL)
}

func (s *Server) moveToKeychain(r *http.Request) (any, error) {
	return nil, s.daemon.MoveToKeychain(r.Context())
}
