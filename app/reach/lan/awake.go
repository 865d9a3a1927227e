package lan

import "fmt"

// vigil keeps the computer from sleeping. The zero value lets it sleep.
type vigil struct {
	allow   func()
	problem string
}

// keep starts or ends the vigil. After a refusal it asks no more until it has been ended.
func (v *vigil) keep(on bool) {
	switch {
	case !on:
		if v.allow != nil {
			v.allow()
		}
		*v = vigil{}
	case v.allow == nil && v.problem == "":
		var err error
		if v.allow, err = preventSleep(); err != nil {
			v.problem = fmt.Sprintf("Skep cannot keep this computer awake (%v). Turn off sleep in the system's power settings.", err)
		}
	}
}
