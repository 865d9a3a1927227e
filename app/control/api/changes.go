package api

// AwaitChange answers once people, invites, channels or anything else that the operator manages has
// changed since a version, or after a minute with the same version. Without one it answers at once.
var AwaitChange = declare[SinceVersion, ChangeVersion]("GET /changes")

// SinceVersion is the version that the caller last heard of.
type SinceVersion struct {
	Since string `json:"-" query:"since"`
}

// ChangeVersion differs after each change. It has no other meaning.
type ChangeVersion struct {
	Version string `json:"version"`
}
