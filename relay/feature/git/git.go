// Package git holds the rules of hosted repositories: who may announce one
// (NIP-34), who may read it, and which refs a key may move.
//
// It touches no file and starts no program. Package bare keeps the
// repositories on disk, and package smart speaks git's HTTP protocol.
package git
