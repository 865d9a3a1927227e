// Cross checks that Skep compiles for the systems that it is not tested on here, and without
// cgo. It only checks types, which costs a fraction of building every dependency for each.
package main

import (
	"fmt"
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

type target struct{ system, processor, tags string }

// The window needs cgo everywhere but on Windows.
var targets = []target{
	{"linux", "amd64", ""},
	{"darwin", "arm64", ""},
	{"windows", "amd64", "desktop,production"},
}

func main() {
	log.SetFlags(0)
	for _, t := range targets {
		if err := check(t); err != nil {
			log.Fatalf("%s/%s: %v", t.system, t.processor, err)
		}
	}
}

func check(t target) error {
	config := &packages.Config{
		Mode:       packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes,
		Env:        append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.processor),
		BuildFlags: []string{"-tags=" + t.tags},
	}
	program, err := packages.Load(config, "github.com/skep-relay/skep")
	if err != nil {
		return err
	}

	if count := packages.PrintErrors(program); count > 0 {
		return fmt.Errorf("%d errors", count)
	}
	return nil
}
