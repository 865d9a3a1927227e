package inspect_test

import (
	"bytes"
	"image/jpeg"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// A file's fault is a refusal, and what is shown as a picture is within the limits.
func FuzzFile(f *testing.F) {
	f.Add(mediatest.JPEG(8, 8))
	f.Add(mediatest.PNG(8, 8))
	f.Add(mediatest.GIF(8, 8))
	f.Add(mediatest.MP4())
	samples := []string{"animated.gif", "animated.png", "animated.webp", "still.webp", "clean.mp4", "located.mp4"}
	for _, name := range samples {
		file, err := os.ReadFile(filepath.Join("testdata", name))
		require.NoError(f, err)
		f.Add(file)
	}

	f.Fuzz(func(t *testing.T, file []byte) {
		report, err := look(file)
		if err != nil {
			require.NotNil(t, protocol.AsRefusal(err), err)
			return
		}

		if report.IsImage() {
			require.Positive(t, report.Width*report.Height)
			require.LessOrEqual(t, report.Width*report.Height, 25_000_000)
		}
		if report.Thumbnail != nil {
			_, err := jpeg.Decode(bytes.NewReader(report.Thumbnail))
			require.NoError(t, err)
		}
	})
}
