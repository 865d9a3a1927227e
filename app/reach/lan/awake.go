package lan

import "fmt"

// wakeLock keeps the computer from sleeping. The zero value lets it sleep.
type wakeLock struct {
	allow   func()
	problem string
}

// keep starts or ends that. After a refusal it asks no more until it has been ended.
func (w *wakeLock) keep(on bool) {
	switch {
	case !on:
		if w.allow != nil {
			w.allow()
		}
		*w = wakeLock{}
	case w.allow == nil && w.problem == "":
		var err error
		w.allow, err = preventSleep()
		if err != nil {
			w.problem = fmt.Sprintf("Skep cannot keep this computer awake (%v). "+
				"Turn off sleep in the system's power settings.", err)
		}
	}
}
