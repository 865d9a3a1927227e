package datadir

import (
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
)

const (
	logName = "skep.log"
	// logBytes is the size at which the log's lines replace those of the older log.
	logBytes = 4 << 20
)

// Log is a writer that keeps log lines in a data folder, for a program whose standard error
// nobody sees. It passes each on to another writer too. The folder need not be open, or exist.
type Log struct {
	folder string
	also   io.Writer

	mu sync.Mutex
	// catchCrash has the report of a crash go to the file too.
	catchCrash sync.Once
}

// NewLog returns the log of the folder at path. It makes nothing until the first line.
func NewLog(path string, also io.Writer) *Log { return &Log{folder: path, also: also} }

// Write never fails: a full disk must not cost the other writer its line, nor the reverse.
func (l *Log) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()

	_, _ = l.also.Write(line)
	_ = l.keep(line)
	return len(line), nil
}

func (l *Log) keep(line []byte) error {
	if err := makePrivate(l.folder); err != nil {
		return err
	}

	file, err := os.OpenFile(filepath.Join(l.folder, logName), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	l.catchCrash.Do(func() { _ = debug.SetCrashOutput(file, debug.CrashOptions{}) })

	if _, err := file.Write(line); err != nil {
		return err
	}

	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() < logBytes {
		return nil
	}
	return retire(file.Name())
}

// retire copies a log aside and empties it. Windows would not rename a file that is open.
func retire(path string) error {
	lines, err := os.ReadFile(path)
	if err != nil {
		return err
	}

	if err := WriteFile(path+".old", lines); err != nil {
		return err
	}
	return os.Truncate(path, 0)
}
