package settings

// Files are the operator's choices about files.
type Files struct {
	Reads         Reads
	QuotaBytes    int64 // for each community; 0 is no limit
	UploadsPerMin int   // by one key
}

// Reads says what it takes to read a file.
type Reads string

// The choices.
const (
	ReadsByMembers Reads = "members" // a member's signed token
	ReadsByLink    Reads = "link"    // the hash in its link
	ReadsAuto      Reads = "auto"    // by members, which on an open relay is anyone
)

// NeedMembership reports whether a file that is for every member takes a token to read.
func (r Reads) NeedMembership(anyoneMayEnter bool) bool {
	return r == ReadsByMembers || r == ReadsAuto && !anyoneMayEnter
}
