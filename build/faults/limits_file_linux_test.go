package faults

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/relay/feature/media"
	"github.com/skep-relay/skep/relay/protocol"
	. "github.com/skep-relay/skep/relay/relaytest"
	"github.com/skep-relay/skep/relay/relaytest/mediatest"
)

var fileLimits = []limit{
	{name: "File: a video; any other file", try: func(s *skep) {
		starts := map[int][]byte{500: mediatest.MP4(), 100: nil}
		for mib, start := range starts {
			upload := s.begin(mediatest.UploadRequest(s.Server, s.Owner, nil), mib<<20+1, padded(string(start), 64<<10))
			require.Equal(s.T, http.StatusRequestEntityTooLarge, upload.status())
		}
	}, slow: func(s *skep) {
		s.HTTP.Timeout = 10 * Patience
		for mib, start := range map[int][]byte{500: mediatest.MP4(), 100: []byte("text")} {
			file := make([]byte, mib<<20)
			copy(file, start)
			require.Empty(s.T, s.upload(file))
		}
	}},

	{name: "File: an image's dimensions", try: func(s *skep) {
		s.atMost(65_535, asDownload, func(n int) string { return s.show(mediatest.PNG(n, 1)) })
		require.Contains(s.T, s.show(mediatest.PNGBomb(5000, 5001)), asDownload)
	}, slow: func(s *skep) {
		for _, file := range pictures(s, 5000) {
			require.Empty(s.T, s.show(file))
		}
	}},

	{name: "File: scans of a JPEG; boxes of an MP4", try: func(s *skep) {
		s.atMost(64, asDownload, func(n int) string {
			file := mediatest.JPEG(8, 8)
			scan, end := bytes.Index(file, []byte("\xff\xda")), len(file)-2
			return s.show(slices.Concat(file[:scan], bytes.Repeat(file[scan:end], n), file[end:]))
		})
		const others = 9 // boxes that are read of a Movie with one track
		s.atMost(1024, asDownload, func(n int) string {
			boxes := bytes.Repeat(mediatest.Box("free"), n-others)
			return s.show(mediatest.Movie(mediatest.Track("vide", "avc1", 320, 240, 2), boxes))
		})
	}},

	{name: "File: a community's files together", try: func(s *skep) {
		s.set("file-quota-mb", 1)
		defer s.set("file-quota-mb", nil)
		usage, err := api.GetFileUsage.Call(s.T.Context(), s.operator, nil)
		require.NoError(s.T, err)
		require.Empty(s.T, s.upload([]byte(filler(int(*usage.QuotaBytes-usage.Bytes)))))
		require.Contains(s.T, s.upload([]byte("x")), "413")
	}},

	{name: "File: uploads by one key", fresh: func(s *skep) {
		s.atMostPer(30, time.Minute, "429", func() string { return s.upload([]byte("again")) })
	}},

	{name: "File: uploads at once", fresh: func(s *skep) {
		hold := func(key *protocol.Signer) string {
			req := mediatest.UploadRequest(s.Server, key, nil)
			req.Header.Set("Expect", "100-continue") // which comes once the upload has its turn
			return answer(Response{Status: s.begin(req, 100, "").status()})
		}
		s.atMostTimes(2, "429", func(int) string { return hold(s.Owner) })
		s.atMostTimes(8-2, "429", func(int) string { return hold(s.addMember()) })
	}},

	{name: "File: an upload's pace", slow: func(s *skep) {
		s.endsAfter(30*time.Second, func() {
			upload := s.begin(mediatest.UploadRequest(s.Server, s.Owner, nil), 1<<20, filler(32<<10-1))
			require.Equal(s.T, http.StatusBadRequest, upload.status())
		})
	}},

	{name: "File: a token's age", try: func(s *skep) {
		signed := func(verb media.Verb, req *http.Request, file []byte) func(time.Time) string {
			return func(at time.Time) string {
				token := s.Owner.Sign(mediatest.Token(s.Server, verb, "x|"+mediatest.Hash(file)), at)
				return answer(s.Send(mediatest.Authorize(req, token)))
			}
		}
		text, video := []byte("text"), mediatest.MP4()
		upload := signed(media.Upload, mediatest.UploadRequest(s.Server, s.Owner, text), text)
		s.atMostAge(600, "401", upload)
		s.atMostAge(3600, "401", signed(media.Upload, mediatest.UploadRequest(s.Server, s.Owner, video), video))
		require.Empty(s.T, upload(time.Now().Add(5*time.Second)))
		require.Contains(s.T, upload(time.Now().Add(15*time.Second)), "401")
		download := s.Request(nil, http.MethodGet, "/media/"+mediatest.Hash(text), nil)
		s.atMostAge(3600, "401", signed(media.Get, download, text))
	}},

	{name: "File: a range from a given offset", slow: func(s *skep) {
		file := make([]byte, 16<<20+1)
		require.Empty(s.T, s.upload(file))
		req := mediatest.ReadRequest(s.Server, s.Owner, mediatest.Hash(file))
		req.Header.Set("Range", "bytes=0-")
		require.Equal(s.T, fmt.Sprintf("bytes 0-%d/%d", 16<<20-1, len(file)), s.Send(req).Header.Get("Content-Range"))
	}},

	{name: "File: links that one event shares", try: func(s *skep) {
		c, outsider := s.Connect(s.Owner), s.addMember()
		h := "h|" + c.CreateChannel("private")
		// Sharing in private confines a file.
		for n, status := range map[int]int{256: http.StatusNotFound, 257: http.StatusOK} {
			file := []byte(rand.Text())
			require.Empty(s.T, s.upload(file))
			path := "/media/" + mediatest.Hash(file)
			otherLinks := strings.Repeat(s.URL("/media/"+strings.Repeat("0", 64)+" "), n-1)
			c.Publish(protocol.KindMessage, otherLinks+s.URL(path), h)
			token := s.Sign(outsider, mediatest.Token(s.Server, media.Get, "x|"+mediatest.Hash(file)))
			download := mediatest.Authorize(s.Request(nil, http.MethodGet, path, nil), token)
			require.Equal(s.T, status, s.Send(download).Status)
		}
	}},
}

func (s *skep) upload(file []byte) string {
	return answer(s.Send(mediatest.UploadRequest(s.Server, s.Owner, file)))
}

const asDownload = "application/octet-stream"

// show uploads a file, and returns asDownload if it is not served to be shown.
func (s *skep) show(file []byte) string {
	if mediatest.Upload(s.Server, s.Owner, file).Get("type").Str == asDownload {
		return asDownload
	}
	return ""
}

// pictures returns square pictures of each encoder; the PNG has eight bytes a pixel.
func pictures(s *skep, side int) [][]byte {
	var deep bytes.Buffer
	require.NoError(s.T, png.Encode(&deep, image.NewNRGBA64(image.Rect(0, 0, side, side))))
	return [][]byte{deep.Bytes(), mediatest.JPEG(side, side), mediatest.GIF(side, side)}
}
