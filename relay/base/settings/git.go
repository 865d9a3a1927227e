package settings

// GitLimits bound the disk that repositories take.
type GitLimits struct {
	PushBytes       int // what one push may send
	RepositoryBytes int // what one repository may grow to
}

// DefaultGitLimits are Buzz's.
var DefaultGitLimits = GitLimits{PushBytes: 500 << 20, RepositoryBytes: 1000 << 20}
