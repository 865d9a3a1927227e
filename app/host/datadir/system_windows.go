package datadir

import (
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// makePrivate makes a folder that only the user, the system and administrators can enter, unless
// it is there already. Windows ignores a mode, and outside a profile lets every user in.
func makePrivate(path string) error {
	if exists(path) {
		return os.MkdirAll(path, 0o700) // It refuses what is no folder.
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}

	user, err := userSID()
	if err != nil {
		return err
	}

	// Each of the three has full access, which all inside the folder inherits.
	rules := "D:P(A;OICI;FA;;;" + user + ")(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)"
	access, err := windows.SecurityDescriptorFromString(rules)
	if err != nil {
		return err
	}

	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}

	attributes := windows.SecurityAttributes{SecurityDescriptor: access}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	if err := windows.CreateDirectory(name, &attributes); !os.IsExist(err) {
		return err
	}
	return nil // Another Skep was starting too.
}

// userSID names this process's user in a security descriptor.
func userSID() (string, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "", err
	}
	return user.User.Sid.String(), nil
}

// Free returns the bytes that this user may still write on the folder's disk.
func (d *Dir) Free() (free uint64, err error) {
	path, err := windows.UTF16PtrFromString(d.Path())
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	}
	return free, err
}
