package control

import (
	"errors"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/daemon"
	"github.com/skep-relay/skep/app/doctor"
)

var doctorRoutes = []Route{
	always(api.ListAttention, examine((*doctor.Doctor).Attention)),
	always(api.RunDoctor, examine((*doctor.Doctor).Findings)),
	uses(api.GetDoorLog, doctorOf, getDoorLog),
	uses(api.ClearDoorLog, doctorOf, clearDoorLog),
	uses(api.TestAddress, doctorOf, testAddress),
	always(api.PingRedis, request.pingRedis),
}

func doctorOf(c *call, relay *daemon.Instance) *doctor.Doctor {
	return doctor.New(c.ctx, relay, c.community)
}

// examine makes a handler of some checks. It also answers for a relay that cannot open.
func examine(
	checks func(*doctor.Doctor) []doctor.Finding,
) func(request, api.None) ([]doctor.Finding, error) {
	return func(r request, _ api.None) ([]doctor.Finding, error) {
		findings, err := withRelay(r, func(c *call, relay *daemon.Instance) ([]doctor.Finding, error) {
			return checks(doctorOf(c, relay)), nil
		})
		if p := r.daemon.Problem(); p != nil && errors.Is(err, daemon.ErrNotRunning) {
			return doctor.Down(p), nil
		}

		return findings, err
	}
}

func getDoorLog(_ *call, d *doctor.Doctor, _ api.None) ([]doctor.Refusals, error) {
	return d.Refusals()
}

func clearDoorLog(_ *call, d *doctor.Doctor, _ api.None) (api.None, error) {
	d.ClearRefusals()
	return nil, nil
}

func testAddress(_ *call, d *doctor.Doctor, in api.Address) (doctor.Reach, error) {
	return d.TestAddress(in.URL)
}

func (r request) pingRedis(in api.Address) (api.None, error) {
	return nil, doctor.TestRedis(r.ctx, r.daemon, in.URL)
}
