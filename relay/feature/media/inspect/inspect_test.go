package inspect_test

import (
	"bytes"
	"image/jpeg"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/skep-relay/skep/relay/feature/media/inspect"
	"github.com/skep-relay/skep/relay/protocol"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

const metadata = "media contains metadata or a non-canonical metadata channel"

func look(file []byte) (inspect.Report, error) {
	kind, err := inspect.Sniff(file[:min(len(file), inspect.HeadSize)])
	if err != nil {
		return inspect.Report{}, err
	}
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
		"png":                  {mediatest.PNG(48, 32), inspect.PNG},
		"png with a density":   {withChunks(mediatest.Chunk("pHYs", "\x00\x00\x00\x01\x00\x00\x00\x01\x00")), inspect.PNG},
		"agent snapshot":       {withChunks(mediatest.Chunk("tEXt", "buzz_agent_snapshot\x00{}")), inspect.PNG},
		"animated png":         {sample(t, "animated.png"), inspect.PNG},
		"animated gif":         {sample(t, "animated.gif"), inspect.GIF},
		"webp":                 {sample(t, "still.webp"), inspect.WebP},
		"animated webp":        {sample(t, "animated.webp"), inspect.WebP},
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

	_, err = look(mediatest.Movie(mediatest.Track("vide", "avc1", 2160, 3840, 600)))
	require.NoError(t, err, "4K held upright")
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
		"%PDF-1.4 text": "application/pdf",
	} {
		report, err := look([]byte(file))
		require.NoError(t, err, file)
		require.Equal(t, want, report.MIME, file)
	}
}

func TestRefusals(t *testing.T) {
	video := mediatest.Track("vide", "avc1", 320, 240, 2)
	sound := mediatest.Track("soun", "mp4a", 0, 0, 2)
	snapshot := mediatest.Chunk("tEXt", "buzz_team_snapshot\x00{}")
	scans := strings.Repeat("\xff\xda\x00\x02", 100)
	for name, c := range map[string]struct {
		file   []byte
		status int
		text   string
	}{
		"page":       {[]byte("<!DOCTYPE html><p>hi"), 415, "disallowed content type: text/html"},
		"program":    {append([]byte("\x7fELF\x02\x01\x01"), make([]byte, 64)...), 415, "disallowed content type: application/x-elf"},
		"audio":      {[]byte("ID3\x04\x00\x00\x00\x00\x00\x00"), 415, "disallowed content type: audio/mpeg"},
		"tiff":       {[]byte("II*\x00\x08\x00\x00\x00"), 415, "disallowed content type: image/tiff"},
		"heic":       {mediatest.Box("ftyp", []byte("heic\x00\x00\x00\x00mif1")), 415, "disallowed content type: image/heic"},
		"quicktime":  {mediatest.Box("ftyp", []byte("qt  \x00\x00\x00\x00qt  ")), 415, "unsupported container"},
		"jpeg exif":  {withSegment(0xe1, "Exif\x00\x00"), 422, metadata},
		"jpeg mpf":   {withSegment(0xe2, "MPF\x00"), 422, metadata},
		"jpeg note":  {withSegment(0xfe, "hello"), 422, metadata},
		"jpeg tail":  {append(mediatest.JPEG(8, 8), 0), 422, metadata},
		"jpeg cut":   {mediatest.JPEG(64, 64)[:620], 422, "invalid image data"},
		"jpeg scans": {append(bytes.TrimSuffix(mediatest.JPEG(8, 8), []byte("\xff\xd9")), scans+"\xff\xd9"...), 422, "invalid image data"},
		"png text":   {withChunks(mediatest.Chunk("tEXt", "Author\x00someone")), 422, metadata},
		"png exif":   {withChunks(mediatest.Chunk("eXIf", "II")), 422, metadata},
		"png twice":  {withChunks(snapshot, snapshot), 422, metadata},
		"png tail":   {append(mediatest.PNG(8, 8), 0), 422, metadata},
		"gif note":   {withExtension("\x21\xfe\x02hi\x00"), 422, metadata},
		"gif xmp":    {withExtension("\x21\xff\x0bXMP DataXMP\x00"), 422, metadata},
		"gif tail":   {append(mediatest.GIF(8, 8), 0), 422, metadata},
		"webp exif":  {patched(sample(t, "animated.webp"), 20, "\x1a"), 422, metadata},
		"webp chunk": {patched(sample(t, "animated.webp"), 30, "XMP "), 422, metadata},
		"webp tail":  {append(sample(t, "still.webp"), 0), 422, metadata},

		"mp4 location":  {sample(t, "located.mp4"), 422, metadata},
		"mp4 private":   {mediatest.Movie(video, mediatest.Box("uuid")), 422, metadata},
		"mp4 telemetry": {mediatest.Movie(video, mediatest.Track("meta", "gpmd", 0, 0, 2)), 422, metadata},
		"mp4 twice":     {mediatest.Movie(video, video), 422, metadata},
		"mp4 sound":     {mediatest.Movie(sound), 415, "disallowed content type: audio/mp4"},
		"mp4 codec":     {mediatest.Movie(mediatest.Track("vide", "hvc1", 320, 240, 2)), 415, "unsupported media codec"},
		"mp4 long":      {mediatest.Movie(mediatest.Track("vide", "avc1", 320, 240, 601)), 422, "video too long"},
		"mp4 large":     {mediatest.Movie(mediatest.Track("vide", "avc1", 3840, 3840, 2)), 422, "resolution too high"},
		"mp4 order":     {slices.Concat(mediatest.FileType(), mediatest.Box("mdat"), mediatest.Box("moov", video)), 422, "not fast-start"},
		"mp4 empty":     {mediatest.Movie(), 422, "invalid video data"},
		"mp4 cut":       {sample(t, "clean.mp4")[:400], 422, "invalid video data"},
		"mp4 boxes":     {mediatest.Movie(video, bytes.Repeat(mediatest.Box("free"), 2000)), 422, "invalid video data"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := look(c.file)
			require.ErrorContains(t, err, c.text)
			require.Equal(t, c.status, protocol.AsRefusal(err).Status)
		})
	}
}

func TestBombsAreRefusedBeforeTheyAreDecoded(t *testing.T) {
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
		_, err := look(file)
		runtime.ReadMemStats(&after)
		require.NotNil(t, protocol.AsRefusal(err), name)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), name)
	}
}

func TestDamageGivesARefusalAtWorst(t *testing.T) {
	files := [][]byte{mediatest.JPEG(8, 8)}
	for _, name := range []string{"animated.png", "animated.gif", "animated.webp", "clean.mp4"} {
		files = append(files, sample(t, name))
	}
	rapid.Check(t, func(t *rapid.T) {
		file := slices.Clone(rapid.SampledFrom(files).Draw(t, "file"))
		file[rapid.IntRange(0, len(file)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		if _, err := look(file); err != nil {
			require.NotNil(t, protocol.AsRefusal(err))
		}
	})
}
