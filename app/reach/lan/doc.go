// Package lan shares a relay on the local network: it tells networks apart,
// remembers where the operator said yes, listens there, answers to a .local
// name, and keeps the computer awake meanwhile. DialContext is the guest's side.
package lan
