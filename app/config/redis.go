package config

import "github.com/skep-relay/skep/storage/redis"

// Redis is where the gates keep their state, if not in this process.
var Redis = Define(Setting[string]{
	Name: "redis", Secret: true,
	Parse: func(url string) (string, error) { return url, redis.CheckURL(url) },
	Help:  "The URL of a Redis to keep quotas and used tokens in, and to join replicas through. While it is down, callers are refused.",
})
