package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	codeBlock    = regexp.MustCompile("(?s)```.*?```")
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
	markdownLink = regexp.MustCompile(`(?:\]\(|src=")([^):"]+)[)"]`)
	pageInSource = regexp.MustCompile(`\bdocs/[\w/-]+\.md(?:#[\w-]+)?`)
)

func TestLinksToTheManualLeadSomewhere(t *testing.T) {
	top := os.DirFS("../..")

	err := fs.WalkDir(top, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}

		others := []string{".git", "bin", "dist", "node_modules", "test-results", "testdata"}
		if entry.IsDir() && slices.Contains(others, entry.Name()) {
			return fs.SkipDir
		}

		for _, link := range linksIn(t, top, file) {
			target, anchor, _ := strings.Cut(link, "#")
			_, err := fs.Stat(top, target)
			if assert.NoError(t, err, "a link in %s", file) && anchor != "" {
				assert.Contains(t, anchorsIn(t, top, target), anchor, "%s links to %s", file, link)
			}
		}

		return nil
	})
	require.NoError(t, err)
}

// linksIn returns a page's links, or the pages that a source file names, as paths from the top.
func linksIn(t *testing.T, top fs.FS, file string) []string {
	switch path.Ext(file) {
	case ".go", ".ts", ".tsx", ".sh", ".mk", ".yaml":
		return pageInSource.FindAllString(prose(t, top, file), -1)

	case ".md":
		var links []string
		for _, match := range markdownLink.FindAllStringSubmatch(prose(t, top, file), -1) {
			link := match[1]
			if strings.HasPrefix(link, "#") {
				link = path.Base(file) + link
			}
			links = append(links, path.Join(path.Dir(file), link))
		}
		return links
	}

	return nil
}

// anchorsIn returns the anchors that GitHub makes of a page's headings.
func anchorsIn(t *testing.T, top fs.FS, file string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, top, file), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}

	return anchors
}

// prose returns a file's text without its fenced code.
func prose(t *testing.T, top fs.FS, file string) string {
	text, err := fs.ReadFile(top, file)
	require.NoError(t, err)

	return codeBlock.ReplaceAllString(string(text), "")
}
