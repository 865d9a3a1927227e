package inspect_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

const download = "application/octet-stream"

func look(file []byte) (inspect.Report, error) {
	kind := inspect.Sniff(file[:min(len(file), inspect.HeadSize)])
	return inspect.File(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), kind)
}

func sample(t *testing.T, name string) []byte {
	file, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return file
}

func withSegment(marker byte, data string) []byte {
	return slices.Insert(mediatest.JPEG(48, 32), 2, append([]byte{0xff, marker, 0, byte(len(data) + 2)}, data...)...)
}

func withChunks(chunks ...[]byte) []byte {
	return slices.Insert(mediatest.PNG(48, 32), 33, slices.Concat(chunks...)...)
}

func withExtension(block string) []byte {
	file := mediatest.GIF(48, 32)
	return slices.Insert(file, len(file)-1, []byte(block)...)
}

func patched(file []byte, at int, with string) []byte {
	copy(file[at:], with)
	return file
}

func TestImagesGetAPreview(t *testing.T) {
	photo := mediatest.JPEG(48, 32)
	for name, c := range map[string]struct {
		file []byte
		want inspect.Type
	}{
		"jpeg":                 {mediatest.JPEG(48, 32), inspect.JPEG},
		"jpeg with a profile":  {withSegment(0xe2, "ICC_PROFILE\x00\x01\x01"), inspect.JPEG},
		"jpeg that ends early": {slices.Delete(photo, len(photo)-4, len(photo)-2), inspect.JPEG},
		"jpeg with a comment":  {withSegment(0xfe, "hello"), inspect.JPEG},
		"jpeg with a tail":     {append(mediatest.JPEG(48, 32), "more"...), inspect.JPEG},
		"png with text":        {withChunks(mediatest.Chunk("tEXt", "Author\x00someone")), inspect.PNG},
		"gif with a comment":   {withExtension("\x21\xfe\x02hi\x00"), inspect.GIF},
		"png":                  {mediatest.PNG(48, 32), inspect.PNG},
		"png with a density": {withChunks(mediatest.Chunk("pHYs", "\x00\x00\x00\x01\x00\x00\x00\x01\x00")),
			inspect.PNG},
		"agent snapshot": {withChunks(mediatest.Chunk("tEXt", "buzz_agent_snapshot\x00{}")), inspect.PNG},
		"animated png":   {sample(t, "animated.png"), inspect.PNG},
		"animated gif":   {sample(t, "animated.gif"), inspect.GIF},
		"webp":           {sample(t, "still.webp"), inspect.WebP},
		"animated webp":  {sample(t, "animated.webp"), inspect.WebP},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := look(c.file)
			require.NoError(t, err)
			require.Equal(t, c.want, report.Type)
			require.Equal(t, [2]int{48, 32}, [2]int{report.Width, report.Height})
			require.Len(t, report.Blurhash, 28, "4x3 components")
			_, err = jpeg.Decode(bytes.NewReader(report.Thumbnail))
			require.NoError(t, err)
		})
	}
}

func TestThumbnailKeepsShapeAndColour(t *testing.T) {
	for size, want := range map[[2]int][2]int{{1000, 100}: {320, 32}, {1, 2000}: {1, 320}, {20, 10}: {20, 10}} {
		report, err := look(mediatest.PNG(size[0], size[1]))
		require.NoError(t, err)
		thumbnail, err := jpeg.Decode(bytes.NewReader(report.Thumbnail))
		require.NoError(t, err)
		require.Equal(t, want, [2]int{thumbnail.Bounds().Dx(), thumbnail.Bounds().Dy()})
		red, green, _, _ := thumbnail.At(0, 0).RGBA()
		require.Greater(t, red, 8*green)
	}
}

func TestVideos(t *testing.T) {
	report, err := look(sample(t, "clean.mp4"))
	require.NoError(t, err)
	require.Equal(t, inspect.Report{Type: inspect.MP4, Width: 48, Height: 32, Duration: 0.4}, report)

	long := mediatest.Box("moov", mediatest.Track("vide", "hvc1", 7680, 4320, 3600))
	report, err = look(slices.Concat(mediatest.FileType(), mediatest.Box("mdat"), long))
	require.NoError(t, err)
	require.Equal(t, inspect.Report{Type: inspect.MP4, Width: 7680, Height: 4320, Duration: 3600}, report)

	report, err = look(sample(t, "phone.mov"))
	require.NoError(t, err)
	require.Equal(t, "video/quicktime", report.MIME)
	require.Equal(t, [2]int{32, 48}, [2]int{report.Width, report.Height}, "held upright")
}

func TestNothingGetsATypeThatRuns(t *testing.T) {
	for file, want := range map[string]string{
		"":                             "application/octet-stream",
		"a,b\r\n1,2\r\n":               "application/octet-stream",
		"\xef\xbb\xbfnotes":            "application/octet-stream",
		"\xff\xfen\x00o\x00t\x00e\x00": "application/octet-stream",
		`{"a": 1}`:                     "application/octet-stream",
		"#!/usr/bin/env node\nrun()":   "application/octet-stream",
		`<svg xmlns="http://www.w3.org/2000/svg" onload="run()"/>`:       "application/octet-stream",
		`<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>`: "text/xml",
		"<html> is what the server answered":                             download,
		"<!DOCTYPE html><script>run()</script>":                          download,
		"%PDF-1.4 text":                                                  "application/pdf",
	} {
		report, err := look([]byte(file))
		require.NoError(t, err, file)
		require.Equal(t, want, report.MIME, file)
	}
}

func TestAnyFileIsTaken(t *testing.T) {
	video := mediatest.Track("vide", "avc1", 320, 240, 2)
	scans := strings.Repeat("\xff\xda\x00\x02", 100) + "\xff\xd9"
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"program":    {append([]byte("\x7fELF\x02\x01\x01"), make([]byte, 64)...), download},
		"mp3":        {[]byte("ID3\x04\x00\x00\x00\x00\x00\x00\xff\xfb\x90\x00"), "audio/mpeg"},
		"wav":        {[]byte("RIFF\x24\x00\x00\x00WAVEfmt "), "audio/wav"},
		"tiff":       {[]byte("II*\x00\x08\x00\x00\x00"), "image/tiff"},
		"heic":       {mediatest.Box("ftyp", []byte("heic\x00\x00\x00\x00mif1")), "image/heic"},
		"mp4 sound":  {mediatest.Movie(mediatest.Track("soun", "mp4a", 0, 0, 2)), "audio/mp4"},
		"jpeg cut":   {mediatest.JPEG(64, 64)[:620], download},
		"jpeg scans": {append(bytes.TrimSuffix(mediatest.JPEG(8, 8), []byte("\xff\xd9")), scans...), download},
		"mp4 empty":  {mediatest.Movie(), download},
		"mp4 cut":    {sample(t, "clean.mp4")[:400], download},
		"mp4 boxes":  {mediatest.Movie(video, bytes.Repeat(mediatest.Box("free"), 2000)), download},
	} {
		report, err := look(c.file)
		require.NoError(t, err, name)
		require.Equal(t, c.want, report.MIME, name)
		require.False(t, report.HasLocation, name)
	}

	_, err := look([]byte("ID3\x04\x00\x00\x00\x00\x00\x00"))
	require.ErrorContains(t, err, "disallowed content type: audio/mpeg", "a tag with no sound")
}

// sideways is Exif that says to turn a picture to the right, and gives a latitude in whole degrees.
func sideways(latitude byte) string {
	return "MM\x00*\x00\x00\x00\x08" +
		"\x00\x02" + "\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00" +
		"\x88\x25\x00\x04\x00\x00\x00\x01\x00\x00\x00\x26" + "\x00\x00\x00\x00" +
		"\x00\x01" + "\x00\x02\x00\x05\x00\x00\x00\x03\x00\x00\x00\x38" + "\x00\x00\x00\x00" +
		string([]byte{0, 0, 0, latitude, 0, 0, 0, 1}) + strings.Repeat("\x00\x00\x00\x00\x00\x00\x00\x01", 2)
}

func TestAPhotoWithExifIsDescribedUpright(t *testing.T) {
	topWhite := image.NewGray(image.Rect(0, 0, 48, 32))
	copy(topWhite.Pix, bytes.Repeat([]byte{0xff}, 48*16))
	var stored bytes.Buffer
	require.NoError(t, png.Encode(&stored, topWhite))

	report, err := look(slices.Insert(stored.Bytes(), 33, mediatest.Chunk("eXIf", sideways(0))...))
	require.NoError(t, err)
	require.False(t, report.HasLocation, "a latitude of zeros")
	require.Equal(t, [2]int{32, 48}, [2]int{report.Width, report.Height})

	thumbnail, err := jpeg.Decode(bytes.NewReader(report.Thumbnail))
	require.NoError(t, err)
	left, _, _, _ := thumbnail.At(2, 40).RGBA()
	right, _, _, _ := thumbnail.At(29, 40).RGBA()
	require.Greater(t, right, left+0x8000, "the top has turned to the right")
}

func TestALocationIsFoundInAnyFormat(t *testing.T) {
	video := mediatest.Track("vide", "avc1", 320, 240, 2)
	android := mediatest.Box("udta", mediatest.Box("\xa9xyz", []byte("\x00\x12\x15\xc7+51.5000-000.1200/")))
	for name, file := range map[string][]byte{
		"jpeg":           withSegment(0xe1, "Exif\x00\x00"+sideways(51)),
		"jpeg xmp":       withSegment(0xe1, `<rdf:Description exif:GPSLatitude="51,30.0N"/>`),
		"jpeg cut":       withSegment(0xe1, "Exif\x00\x00"+sideways(51))[:200],
		"motion photo":   append(mediatest.JPEG(8, 8), mediatest.Movie(video, android)...),
		"png":            withChunks(mediatest.Chunk("eXIf", sideways(51))),
		"tiff":           []byte(sideways(51)),
		"heic":           sample(t, "located.heic"),
		"mp4":            sample(t, "located.mp4"),
		"mov":            sample(t, "phone.mov"),
		"webm":           sample(t, "located.webm"),
		"across windows": slices.Concat(mediatest.MP4(), make([]byte, 64<<10-len(mediatest.MP4())-16), android),
	} {
		report, err := look(file)
		require.NoError(t, err, name)
		require.True(t, report.HasLocation, name)
	}
}

func TestBombsBecomeDownloadsWithoutBeingDecoded(t *testing.T) {
	photo := mediatest.JPEG(8, 8)
	for name, file := range map[string][]byte{
		"png":         mediatest.PNGBomb(50_000, 50_000),
		"png one row": mediatest.PNGBomb(25_000_000, 1),
		"jpeg":        patched(photo, bytes.Index(photo, []byte("\xff\xc0"))+5, "\xff\xff\xff\xff"),
		"gif":         patched(mediatest.GIF(8, 8), 6, "\xff\xff\xff\xff"),
		"webp":        patched(sample(t, "still.webp"), 26, "\xff\x3f\xff\x3f"),
		"webp canvas": patched(sample(t, "animated.webp"), 24, "\xff\x3f\x00\xff\x3f\x00"),
		"webp frame":  patched(sample(t, "animated.webp"), 58, "\xff\x3f\x00\xff\x3f\x00"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		report, err := look(file)
		runtime.ReadMemStats(&after)
		require.NoError(t, err, name)
		require.Equal(t, download, report.MIME, name)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), name)
	}
}

func TestDamageIsNoError(t *testing.T) {
	files := [][]byte{mediatest.JPEG(8, 8)}
	for _, name := range []string{"animated.png", "animated.gif", "animated.webp", "clean.mp4"} {
		files = append(files, sample(t, name))
	}
	rapid.Check(t, func(t *rapid.T) {
		file := slices.Clone(rapid.SampledFrom(files).Draw(t, "file"))
		file[rapid.IntRange(0, len(file)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		_, err := look(file)
		require.NoError(t, err)
	})
}
