// Package desktop is the window, which shows the console, and its place on the
// desktop: the tray icon, notifications and the start at login. Only a build
// with the tag "desktop" has them, so that others need neither cgo nor a
// graphical system.
package desktop
