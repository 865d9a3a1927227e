package api

var (
	// GetGit looks for git on the relay's computer.
	GetGit = declare[None, Git]("GET /git")

	// ListRepositories lists the community's repositories by name.
	ListRepositories = declare[None, []Repository]("GET /repositories")

	// CreateRepository announces an empty repository.
	CreateRepository = declare[NewRepository, Repository]("POST /repositories")

	// DeleteRepository deletes a repository with all its history.
	DeleteRepository = declare[ByName, None]("DELETE /repositories/{name}")
)

// Git says whether this computer can host repositories, and what their users need.
type Git struct {
	Version string `json:"version"` // of the git in use, or ""
	Problem string `json:"problem"` // why there is none, or ""
	// ClientVersion is the oldest git that can sign in, and KeyCommand tells it the user's key.
	ClientVersion string `json:"client_version"`
	KeyCommand    string `json:"key_command"`
}

// Repository is a hosted git repository.
type Repository struct {
	Name  string `json:"name"`
	Owner Person `json:"owner"`
	// ChannelID and ChannelName are the channel whose members may use it. They are
	// "" if nobody may, because it is unbound or its channel or announcement is gone.
	ChannelID    string `json:"channel_id"`
	ChannelName  string `json:"channel_name"`
	Size         int64  `json:"size"` // bytes on disk
	CreatedAt    int64  `json:"created_at"`
	PushedAt     int64  `json:"pushed_at"` // 0 for never
	CloneURL     string `json:"clone_url"`
	CloneCommand string `json:"clone_command"`
	Folder       string `json:"folder"` // it is made at the first clone or push
}

// NewRepository asks for a repository that the host key owns.
type NewRepository struct {
	Name    string `json:"name"`
	Channel string `json:"channel"` // its name or id
}

// ByName names a thing.
type ByName struct {
	Name string `json:"-" path:"name"`
}
