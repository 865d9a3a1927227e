package runner

import (
	"os/exec"
	"runtime"
	"strconv"
	"unsafe"

	"golang.org/x/sys/windows"
)

// killWithChildren makes the end of a command's context kill all that it started, too.
func killWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		//nolint:noctx // the context has ended
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

// tie has a process and its children killed if this process dies, however it does, before untie is called.
// They are put in a job, whose only handle the system closes.
func tie(pid int) (untie func(), _ error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}

	untie = func() {
		_ = setLimits(job, 0) // What a command leaves running on purpose stays.
		_ = windows.CloseHandle(job)
	}
	if err := setLimits(job, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		untie()
		return nil, err
	}

	// These fail for a command that has ended already, which needs no tie.
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE
	if process, err := windows.OpenProcess(access, false, uint32(pid)); err == nil { //nolint:gosec // a pid fits
		_ = windows.AssignProcessToJobObject(job, process)
		_ = windows.CloseHandle(process)
	}
	return untie, nil
}

func setLimits(job windows.Handle, flags uint32) error {
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = flags

	var pinner runtime.Pinner // The call takes the address as a number.
	pinner.Pin(limits)
	defer pinner.Unpin()

	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return err
}
