// Package git holds the rules of hosted repositories: who may announce one
// (NIP-34), who may read it, and which refs a key may move.
//
// It touches no file and starts no program. Package bare keeps the
// repositories on disk, and package smart speaks git's HTTP protocol.
package git

import "github.com/skep-relay/skep/relay/protocol"

// KindAnnouncement is protocol.KindRepository.
const KindAnnouncement = protocol.KindRepository

// KindState is protocol.KindRepositoryState.
const KindState = protocol.KindRepositoryState
