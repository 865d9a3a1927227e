package api

var (
	// CreateConsoleLink returns a fresh link to the browser console.
	CreateConsoleLink = declare[None, ConsoleLink]("POST /console")

	// OpenSession trades a console link's token for a bearer token. Only the browser's port has it.
	OpenSession = declare[SignIn, Session]("POST /session")

	// ShowWindow asks the open window to show itself.
	ShowWindow = declare[None, None]("POST /window/show")

	// AwaitLaunch answers when another launch asks for the window.
	AwaitLaunch = declare[None, None]("POST /window/await")
)

// ConsoleLink opens the console in a browser on the daemon's computer, once.
type ConsoleLink struct {
	URL       string `json:"url"`
	ExpiresAt int64  `json:"expires_at"`
}

// SignIn holds the token of a console link.
type SignIn struct {
	Token string `json:"token"`
}

// Session holds the token for a browser's Authorization header.
type Session struct {
	Bearer string `json:"bearer"`
}
