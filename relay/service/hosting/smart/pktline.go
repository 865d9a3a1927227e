package smart

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Git frames its messages as packets: four hex digits of length, which count
// themselves, and then the data. See gitprotocol-common(5).
const (
	flush      = "0000"
	headerSize = len(flush)
	// maxLine bounds the packets that we read. It leaves a longest ref name room to spare.
	maxLine = 4096
)

// The side bands that share a reply.
const (
	bandData    = "\x01"
	bandMessage = "\x02" // shown to the user after "remote: "
)

func packet(data string) string { return fmt.Sprintf("%04x%s", headerSize+len(data), data) }

// onBand frames data of any length for a side band.
func onBand(band, data string) string {
	var b strings.Builder
	for data != "" {
		n := min(len(data), maxLine)
		b.WriteString(packet(band + data[:n]))
		data = data[n:]
	}
	return b.String()
}

// readLine returns the next packet without its newline, or false for a flush.
func readLine(r io.Reader) (line string, more bool, err error) {
	header := make([]byte, headerSize)
	if _, err := io.ReadFull(r, header); err != nil {
		return "", false, err
	}
	if string(header) == flush {
		return "", false, nil
	}

	size, err := strconv.ParseUint(string(header), 16, 16)
	if err != nil {
		return "", false, fmt.Errorf("bad packet length %q", header)
	}
	if int(size) <= headerSize || size > maxLine {
		return "", false, fmt.Errorf("bad packet length %q", header)
	}

	data := make([]byte, int(size)-headerSize)
	_, err = io.ReadFull(r, data)
	return strings.TrimSuffix(string(data), "\n"), true, err
}
