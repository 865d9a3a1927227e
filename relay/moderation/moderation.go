// Package moderation is what members tell those in charge, and what those do about it.
package moderation
