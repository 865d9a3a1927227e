//go:build desktop

package desktop

import (
	"context"
	"os"
	"runtime"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	"github.com/skep-relay/skep/app/control"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/build"
	"github.com/skep-relay/skep/frontend"
)

// Open shows the window and starts the relay behind it, so that the window can
// say why a start failed. It returns when the window closes, as it does on
// SIGINT and SIGTERM. Call it from the main goroutine.
func Open(ctx context.Context, server *control.Server) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return &problem.Error{
			Kind:    problem.Other,
			Message: "There is no display to open a window on.",
			Fix:     `Run "skep serve --console", and open its link in a browser.`,
		}
	}
	if _, ok := frontend.Console(); !ok {
		return control.ErrNoConsole
	}
	go func() {
		if err := server.Start(ctx); err != nil {
			server.Logger().Error("the relay did not start", "error", err)
		}
	}()
	return wails.Run(&options.App{
		Title:       "Skep",
		Width:       1100,
		Height:      760,
		MinWidth:    800,
		MinHeight:   600,
		AssetServer: &assetserver.Options{Handler: server.Window()},
		Linux:       &linux.Options{ProgramName: "skep", Icon: build.Icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:         &mac.Options{About: &mac.AboutInfo{Title: "Skep", Icon: build.Icon}},
	})
}
