// Package desktop is the window: the console, in the same process as the relay.
// Only a build with the tag "desktop" has it, so that others need neither cgo
// nor a graphical system.
package desktop
