//go:build desktop

package desktop

import (
	"context"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	ui "github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/skep-relay/skep/app/control/api"
	"github.com/skep-relay/skep/app/control/client"
	"github.com/skep-relay/skep/app/control/transport"
	"github.com/skep-relay/skep/app/problem"
	"github.com/skep-relay/skep/app/version"
	"github.com/skep-relay/skep/build"
	"github.com/skep-relay/skep/frontend"
)

// On macOS the Dock brings a closed window back.
const hasDock = runtime.GOOS == "darwin"

// window is the running app.
type window struct {
	server *transport.Server
	client *client.Client
	// life ends at SIGINT or SIGTERM, and when the app quits.
	life context.Context
	quit context.CancelFunc
	// left is closed by Open when Wails' loop has ended.
	left chan struct{}
	// ui is what Wails' calls take. It is set before anything below run uses it.
	ui context.Context

	notifier  atomic.Pointer[notifier] // nil where there are no notifications
	hidden    atomic.Bool
	explained atomic.Bool // the user has been told that closing does not quit
}

// Open shows the window and starts the relay behind it, so that the window can
// say why a start failed. In the background, only the tray icon shows. If the
// folder has a window already, that one is shown instead. Open returns when the
// user quits, or ctx ends. Call it from the main goroutine.
func Open(ctx context.Context, server *transport.Server, background bool) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return &problem.Error{
			Kind:    problem.Other,
			Message: "There is no display to open a window on.",
			Fix:     `Run "skep serve --console", and open its link in a browser.`,
		}
	}
	if _, ok := frontend.Console(); !ok {
		return transport.ErrNoConsole
	}
	if client.ShowOtherWindow(ctx, server.Dir()) {
		server.Logger().Info("Skep is already open, so its window is shown")
		return nil
	}

	w := &window{server: server, client: client.Of(server.Window()), left: make(chan struct{})}
	w.hidden.Store(background)
	w.life, w.quit = context.WithCancel(ctx)
	defer w.quit()
	defer close(w.left)

	server.Logger().Info("the window opens", "version", version.String())
	go w.startRelay()
	defer stopTray()

	err := wails.Run(&options.App{
		Title:             "Skep",
		Width:             1100,
		Height:            760,
		MinWidth:          800,
		MinHeight:         600,
		StartHidden:       w.hidden.Load(),
		HideWindowOnClose: hasDock,
		OnStartup:         w.run,
		OnBeforeClose:     w.beforeClose,
		AssetServer:       &assetserver.Options{Handler: w.handler()},
		Linux: &linux.Options{
			ProgramName: "skep", Icon: build.Icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
		Mac: &mac.Options{About: &mac.AboutInfo{Title: "Skep", Icon: build.Icon}},
	})
	if err != nil {
		server.Logger().Error("the window did not open", "error", err)
	}
	return err
}

func (w *window) startRelay() {
	err := w.server.Start(w.life)
	if w.server.Attached(w.life) {
		w.server.Logger().Info("showing the Skep that already runs on this folder")
	} else if err != nil {
		w.server.Logger().Error("the relay did not start", "error", err)
	}
}

// run keeps the desktop in step with the relay until the app quits.
func (w *window) run(ctx context.Context) {
	w.ui = ctx
	go w.answerLaunches()
	w.watch()
	w.leave()
}

// answerLaunches shows the window each time that Skep is launched again. Until a
// relay runs, each wait is short, because the folder may change hands meanwhile.
func (w *window) answerLaunches() {
	for w.life.Err() == nil {
		wait, cancel := context.WithTimeout(w.life, lookEvery)
		call := wait
		if status, _ := api.GetStatus.Call(wait, w.client, nil); status.State == api.Running {
			call = w.life
		}

		if api.AwaitLaunch.Do(call, w.client, nil) == nil {
			w.show()
		} else {
			<-wait.Done()
		}
		cancel()
	}
}

func (w *window) show() {
	w.hidden.Store(false)
	ui.Show(w.ui)
	ui.WindowShow(w.ui)
	ui.WindowUnminimise(w.ui)
}
