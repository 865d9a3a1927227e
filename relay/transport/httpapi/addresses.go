package httpapi

// addresses tells a member where the community answers, and whether a browser that came
// by this address should move its key to the preferred one.
func (c *call) addresses() error {
	if _, _, err := c.member(payloadOptional); err != nil {
		return err
	}

	var all []string
	for _, address := range c.Env.Directory.Addresses(c.Site.ID) {
		all = append(all, address.HTTP())
	}

	here, preferred := c.Site.Address, c.Env.Directory.Preferred(c.Site.ID)
	lasting := here.IsLoopback() // the operator's own chat is there because it never changes
	worse := preferred.IsLoopback() || here.Secure && !preferred.Secure
	move := here != preferred && !lasting && !worse

	return c.ok(map[string]any{"preferred": preferred.HTTP(), "addresses": all, "move": move})
}
