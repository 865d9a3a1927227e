package protocol

// The limits of the wire. NIP-11 advertises those that it has a field for.
const (
	MaxFrameBytes       = 512 << 10
	MaxBodyBytes        = 1 << 20
	MaxContentBytes     = 256 << 10
	MaxSlotBytes        = 1024   // of a d tag
	MaxListItems        = 20_000 // of any array, such as an event's tags
	MaxFilterValues     = 10_000 // in all the lists of one filter
	MaxSubscriptions    = 1024
	MaxSubscriptionID   = 256
	MaxFilters          = 10  // of a REQ or COUNT
	MaxBridgeFilters    = 512 // of an HTTP query; Buzz Desktop sends one for each channel
	MaxLimit            = 1000
	MaxReminderAheadSec = 365 * 24 * 60 * 60
)
