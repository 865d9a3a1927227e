package datadir

import "golang.org/x/sys/windows"

// Free returns the bytes that this user may still write on the folder's disk.
func (d *Dir) Free() (free uint64, err error) {
	path, err := windows.UTF16PtrFromString(d.Path())
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	}
	return free, err
}
