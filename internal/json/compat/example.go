package compat

import (
	"math/big"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// The bounds on looking for examples. Past them, a change stays one that cannot be told.
const (
	maxTrials      = 50_000 // values that are tried for one pair of schemas
	maxSampleDepth = 5      // levels of a value
	maxSampleSize  = 300    // characters of a string, or items of an array
	maxHints       = 200    // schemas that suggest values for one place
)

// search looks for a value that is sent and not accepted. It tries the values that the keywords of both
// sides suggest, such as each bound and its neighbours, and asks the real validator about them.
type search struct {
	*Comparer
	sent      *shape
	accepted  *expansion
	condition *jsonv.Node // if set, the part of accepted that must refuse the value

	done  bool
	found *jsonv.Node
}

func (n *node) searchFor(old, cur *shape, condition *jsonv.Node) *search {
	sent, accepted := orient(n.mode, old, cur)
	return &search{Comparer: n.Comparer, sent: sent, accepted: accepted.of, condition: condition}
}

// example returns the value that was found, or nil.
func (s *search) example() *jsonv.Node {
	if s == nil {
		return nil
	}
	if !s.done {
		s.done = true
		condition := s.accepted.validator(present(s.condition), true)
		for _, v := range s.samples(s.sent, s.accepted.schemas, 0) {
			if s.trials--; s.trials > 0 && (s.condition == nil || condition(v) == no) && s.accepted.surelyAllows(v) == no && s.sent.of.surelyAllows(v) == yes {
				s.found = v
				break
			}
		}
	}
	return s.found
}

// valid returns values that some schemas of the sending side allow. against are the accepting side's for that place.
func (s *search) valid(schemas, against all, depth int) Values {
	e := s.sent.of.expand(s.sent.of.resolve(schemas), false)
	var values Values
	for _, sh := range e.shapes {
		if depth == maxSampleDepth && sh.kind >= jsonv.Array || s.trials <= 0 {
			continue
		}
		for _, v := range s.samples(sh, against, depth) {
			if s.trials--; s.trials > 0 && e.has(v) == yes {
				values = append(values, v)
			}
		}
		if len(values) > 0 && len(against) == 0 && depth > 1 { // nothing is being tested here, so any value will do
			return values[:1]
		}
	}
	return values
}

// samples returns values that may have a shape.
func (s *search) samples(sh *shape, against all, depth int) Values {
	if l := sh.values(); l.finite {
		return l.values[:min(len(l.values), maxHints)]
	}
	against = s.accepted.inPlace(against, inPlaceKeywords...)
	against = against[:min(len(against), maxHints)]
	hints := slices.Concat(sh.parts, against)
	var values Values
	switch sh.kind {
	case jsonv.Number:
		values = numbers(hints)
	case jsonv.String:
		values = texts(hints)
	case jsonv.Array:
		values = s.arrays(sh, against, depth)
	case jsonv.Object:
		values = s.objects(sh, against, depth)
	}
	for _, hint := range against {
		own, _ := ownValues(hint)
		values = append(values, slices.DeleteFunc(slices.Clone(own[:min(len(own), 4)]), func(v *jsonv.Node) bool { return v.Kind != sh.kind })...)
	}
	return values
}

func numbers(hints all) Values {
	values := Values{jsonv.NewNumber("1"), jsonv.NewNumber("0"), jsonv.NewNumber("-1"), jsonv.NewNumber("0.5"), jsonv.NewNumber("1000003")}
	for _, hint := range hints {
		for _, keyword := range [...]string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"} {
			if bound := hint.Get(keyword).Rat(); bound != nil {
				for _, halves := range [...]int64{0, 2, -2, 1, -1} {
					near := new(big.Rat).Add(bound, big.NewRat(halves, 2))
					digits, _ := near.FloatPrec()
					values = append(values, jsonv.NewNumber(near.FloatString(digits)))
				}
			}
		}
	}
	return values
}

// sizes returns small sizes, and those at and beside the bounds that the keywords give.
func sizes(hints all, keywords ...string) []int {
	found := []int{0, 1, 2}
	for _, hint := range hints {
		for _, keyword := range keywords {
			if bound := hint.Get(keyword).Rat(); bound != nil && bound.Sign() > 0 && bound.Cmp(big.NewRat(maxSampleSize, 1)) < 0 {
				size := int(bound.Num().Int64() / bound.Denom().Int64())
				found = append(found, max(size-1, 0), size, size+1)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func texts(hints all) Values {
	seeds := []string{"x", "X", "0", "-", " "}
	for _, hint := range hints {
		if pattern := hint.Get("pattern"); pattern != nil {
			seeds = append(matching(pattern.Text), seeds...)
		}
	}
	var values Values
	for _, seed := range seeds {
		values = append(values, jsonv.NewString(seed))
	}
	for _, size := range sizes(hints, "minLength", "maxLength") {
		values = append(values, jsonv.NewString(strings.Repeat("x", size)))
		if first := seeds[0]; first != "x" && first != "" && size > len(first) {
			values = append(values, jsonv.NewString(first+strings.Repeat(first[len(first)-1:], size-len(first))))
		}
	}
	return values
}

// matching returns a few texts that a pattern is likely to match. The nth takes the nth option of each choice.
func matching(pattern string) []string {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	var found []string
	for nth := range 8 {
		found = append(found, spell(re, nth))
	}
	return slices.Compact(found)
}

func spell(re *syntax.Regexp, nth int) string {
	var text string
	switch re.Op {
	case syntax.OpLiteral:
		text = string(re.Rune)
	case syntax.OpCharClass:
		if len(re.Rune) > 0 {
			text = string(re.Rune[nth%len(re.Rune)])
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text = "x"
	case syntax.OpAlternate:
		text = spell(re.Sub[nth%len(re.Sub)], nth)
	case syntax.OpStar, syntax.OpQuest:
		text = strings.Repeat(spell(re.Sub[0], nth), min(nth, 1))
	case syntax.OpPlus:
		text = strings.Repeat(spell(re.Sub[0], nth), 1+nth%2)
	case syntax.OpRepeat:
		text = strings.Repeat(spell(re.Sub[0], nth), []int{re.Min, max(re.Min, re.Max)}[nth%2])
	default:
		for _, sub := range re.Sub {
			text += spell(sub, nth)
		}
	}
	return text[:min(len(text), maxSampleSize)]
}

func (s *search) arrays(sh *shape, against all, depth int) Values {
	var itemHints all
	longest := 0
	for _, hint := range against {
		first, rest := schema.Tuple(hint)
		itemHints, longest = slices.Concat(itemHints, first, present(rest), present(hint.Get("contains"))), max(longest, len(first))
	}
	_, leading := sh.item(0)
	options := make([]Values, leading+1) // for each leading item, and for the rest
	for i := range options {
		schemas, _ := sh.item(i)
		options[i] = s.valid(schemas, itemHints, depth+1)
	}
	var values Values
	for _, size := range append(sizes(slices.Concat(sh.parts, against), "minItems", "maxItems"), leading, longest+1) {
		// Each array takes the nth option throughout, or from there on a different one for each item.
		for nth := range 1 + min(len(slices.Concat(options...)), 16)*min(size, 1) {
			for stride := range min(max(size, 1), 2) {
				array := jsonv.NewArray()
				for i := range size {
					if own := options[min(i, leading)]; len(own) > 0 {
						array.Items = append(array.Items, own[(nth+i*stride)%len(own)])
					}
				}
				values = append(values, array)
			}
		}
	}
	return values
}

// objects returns the least object, that with one property varied or added, with two added, and with all.
func (s *search) objects(sh *shape, against all, depth int) Values {
	_, names := sh.names(nil)
	_, tested := namesIn(against)
	names = sorted(slices.Concat(names, tested))
	for _, pattern := range slices.Concat(sh.info().patterns, keysOf((&shape{parts: against}).each("patternProperties")...)) {
		names = append(names, matching(pattern)...)
	}
	if len(against) == 0 {
		names = sh.info().required
	} else {
		names = append(names, "x")
	}
	options := map[string]Values{}
	for _, name := range names {
		var hints all
		for _, hint := range against {
			hints = append(hints, (&shape{of: s.accepted}).own(hint, name)...)
		}
		options[name] = s.valid(sh.property(name, true), hints, depth+1)
	}
	with := func(object *jsonv.Node, names ...string) *jsonv.Node {
		object = object.Without()
		for _, name := range names {
			if len(options[name]) > 0 && object.Get(name) == nil {
				object.Set(name, options[name][0])
			}
		}
		return object
	}
	least := with(jsonv.NewObject(), sh.info().required...)
	values := Values{least}
	for _, name := range names {
		for _, v := range options[name] {
			values = append(values, least.Without())
			values[len(values)-1].Set(name, v)
		}
	}
	if depth == 0 && len(tested) <= 32 {
		for _, varied := range values[1:] {
			for _, name := range tested {
				values = append(values, with(varied, name))
			}
		}
	}
	return append(values, with(least, names...), with(least, sh.info().declared...))
}
