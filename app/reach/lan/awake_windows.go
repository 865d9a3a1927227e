package lan

import (
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32                = windows.NewLazySystemDLL("kernel32.dll")
	getSystemPowerStatus    = kernel32.NewProc("GetSystemPowerStatus")
	setThreadExecutionState = kernel32.NewProc("SetThreadExecutionState")
)

// pluggedIn reports whether the computer is not known to be on its battery.
func pluggedIn() bool {
	var status struct { // SYSTEM_POWER_STATUS
		acLine byte
		_      [3]byte
		_      [2]uint32
	}
	ok, _, _ := getSystemPowerStatus.Call(uintptr(unsafe.Pointer(&status)))
	return ok == 0 || status.acLine != 0
}

// preventSleep keeps a thread that needs the system; the need ends with the thread.
func preventSleep() (allow func(), err error) {
	const continuous, systemRequired = 0x80000000, 0x1
	granted, done := make(chan bool), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		before, _, _ := setThreadExecutionState.Call(continuous | systemRequired)
		granted <- before != 0
		if before != 0 {
			<-done
			_, _, _ = setThreadExecutionState.Call(continuous)
		}
	}()
	if !<-granted {
		return nil, errors.New("the system refused")
	}
	return func() { close(done) }, nil
}
