package community

import "slices"

// WouldPrefer reports whether links would move to an address as soon as it is added,
// although the operator has not chosen it.
func (d *Directory) WouldPrefer(id ID, added Address) bool {
	d.mu.RLock()
	trial := &Directory{public: d.public, loopback: d.loopback, lan: d.lan, tailnet: d.tailnet}
	communities := slices.Clone(d.stored)
	d.mu.RUnlock()

	for i := range communities {
		if c := &communities[i]; c.ID == id {
			c.Hosts = slices.Clone(c.Hosts)
			c.AddHost(added)
		}
	}
	trial.Set(communities)

	return trial.Preferred(id) == added && d.Preferred(id).Host != added.Host
}
