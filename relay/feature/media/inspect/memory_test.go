package inspect_test

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

// measured inspects a file, and returns how many MiB that allocated.
func measured(t *testing.T, file []byte) (inspect.Report, uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	report, err := look(file)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	return report, (after.TotalAlloc - before.TotalAlloc) >> 20
}

// blankPNG returns a square PNG of eight bytes a pixel, with that many zeros as its data.
func blankPNG(t *testing.T, side string, interlace string, zeros int) []byte {
	var data bytes.Buffer
	out, err := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	require.NoError(t, err)
	_, err = out.Write(make([]byte, zeros))
	require.NoError(t, err)
	require.NoError(t, out.Close())

	header := mediatest.Chunk("IHDR", side+side+"\x10\x06\x00\x00"+interlace)
	first, rest := mediatest.Chunk("IDAT", string(data.Next(100))), mediatest.Chunk("IDAT", data.String())
	return slices.Concat(mediatest.PNG(1, 1)[:8], header, first, rest, mediatest.Chunk("IEND", ""))
}

func TestALargePNGIsNeverInMemoryWhole(t *testing.T) {
	const side, encodedSide = 3000, "\x00\x00\x0b\xb8" // 69 MiB of pixels
	for _, interlace := range []string{"\x00", "\x01"} {
		report, mib := measured(t, blankPNG(t, encodedSide, interlace, side*(1+side*8)))
		require.Equal(t, side, report.Width)
		require.NotEmpty(t, report.Thumbnail)
		require.Less(t, mib, uint64(48))
	}

	report, _ := measured(t, blankPNG(t, encodedSide, "\x00", side*side))
	require.Equal(t, download, report.MIME, "its rows end early")
}

func TestALargePNGsThumbnailShowsIt(t *testing.T) {
	bounds := image.Rect(0, 0, 2900, 2900)
	slope, halves := image.NewGray(bounds), image.NewPaletted(bounds, color.Palette{color.Black, color.White})
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			slope.Pix[y*slope.Stride+x] = byte((x*x + y*y + x*y) / 100_000) // which takes several filters
			halves.Pix[y*halves.Stride+x] = byte(x * 2 / bounds.Dx())
		}
	}

	for _, picture := range []image.Image{slope, halves} {
		var file bytes.Buffer
		require.NoError(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture))
		report, _ := measured(t, file.Bytes())
		thumbnail, err := jpeg.Decode(bytes.NewReader(report.Thumbnail))
		require.NoError(t, err)

		for _, at := range []image.Point{{20, 20}, {300, 40}, {100, 200}, {310, 310}} {
			want, _, _, _ := picture.At(at.X*2900/320, at.Y*2900/320).RGBA()
			got, _, _, _ := thumbnail.At(at.X, at.Y).RGBA()
			require.InDelta(t, want>>8, got>>8, 6, at)
		}
	}
}

func TestAPictureThatIsTooCostlyToDecodeHasNoThumbnail(t *testing.T) {
	photo := mediatest.JPEG(8, 8)
	progressive := patched(photo, bytes.Index(photo, []byte("\xff\xc0"))+1, "\xc2\x00\x11\x08\x13\x88\x13\x88")
	frame := patched(sample(t, "animated.webp"), 58, "\x87\x13\x00\x87\x13\x00")
	for _, file := range [][]byte{progressive, frame} {
		report, mib := measured(t, file)
		require.Empty(t, report.Thumbnail)
		require.Zero(t, mib)
	}
}
