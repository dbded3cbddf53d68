package analyzers

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/analyzers/collision"
	"github.com/opvet/opvet/analyzers/contract"
	"github.com/opvet/opvet/analyzers/coverage"
	"github.com/opvet/opvet/analyzers/house"
	"github.com/opvet/opvet/analyzers/orphan"
	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/rule"
)

var rules = slices.SortedFunc(
	slices.Values(slices.Concat(orphan.Rules, contract.Rules, collision.Rules, house.Rules, coverage.Rules, reference.Rules, []*check.Rule{directiveInvalid})),
	func(a, b *check.Rule) int { return cmp.Compare(a.Code, b.Code) },
)

// Rules describes every rule, in the order of their codes.
func Rules() []rule.Info {
	infos := make([]rule.Info, len(rules))
	for i, r := range rules {
		infos[i] = r.Info
	}
	return infos
}
