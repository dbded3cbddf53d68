package collision

import (
	"fmt"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/model"
)

// lateShadows reports the options of a projection that hide a flag which an ancestor got after Mount,
// too late for Mount to refuse them.
func lateShadows(p *check.Pass, c *model.Command) {
	if c.Mount == nil {
		return
	}
	ancestral(p, c, func(above inherited) {
		for _, own := range c.Local.Named(above.Key) {
			option := c.Mount.Flags[own.Flag]
			if option != nil && above.link != nil && p.Logic.Together(p.Logic.And(own.When, above.linked), above.When) {
				message := fmt.Sprintf("--%s of %q, for key %q, shadows the persistent flag of %q (%s); define that before Mount and set Inherit, or use another spelling",
					above.Key, c.Path(), option.Key, above.set.Owner.Path(), check.Where(above.Name.Place))
				clash(p, message, own, above.Entry, spellingOf(own, above.Key), above.Name)
			}
		}
	})
}
