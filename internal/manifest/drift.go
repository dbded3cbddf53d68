package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Difference is one operation, command or other part in which a checked-in manifest is stale.
type Difference struct {
	Fault // placed in the checked-in manifest; its message names the part and what changed

	Part     string   // such as `operation "jobs.list"`; "" for the manifest as a whole
	Options  []string // the options that differ, if nothing else of a command does
	Methods  []string // the operation, or those that use a component
	Command  []string // the command's path: empty for the root command, and nil for anything else
	Prompt   string   // the prompt's name
	Resource string   // the resource's URI
}

// Drift compares a checked-in manifest with the bytes that its source gives now. It returns nothing
// if they are equal but for line ends and a byte order mark, and otherwise at least one difference.
// If the checked-in one cannot be compared, the differences are its faults.
func Drift(checkedIn, fresh []byte) []Difference {
	plain := bytes.TrimPrefix(checkedIn, []byte(jsonv.BOM))
	if bytes.Equal(plain, fresh) || bytes.Equal(bytes.ReplaceAll(plain, []byte("\r\n"), []byte("\n")), fresh) {
		return nil
	}
	doc, faults := Read(checkedIn)
	d := drift{old: ParseText(checkedIn), fresh: ParseText(fresh).Root} // as written, without Read's marks
	if doc == nil {
		for _, f := range faults {
			d.found = append(d.found, Difference{Fault: f})
		}
		return d.found
	}
	old := d.old.Root
	if version := integer(d.fresh.Get("manifest_version")); doc.Version < *version {
		d.add(Difference{}, old, fmt.Sprintf("the manifest is of version %d, and this opvet writes version %d", doc.Version, *version))
		return d.found
	}
	d.section(func(n *jsonv.Node) []jsonv.Member { return keyed(n.Get("operations"), "method") }, func(key string, _ *jsonv.Node) (string, Difference) {
		return "operation " + strconv.Quote(key), Difference{Methods: []string{key}}
	})
	d.section(func(n *jsonv.Node) []jsonv.Member { return keyed(n.At("cli", "commands"), "path") }, func(_ string, entry *jsonv.Node) (string, Difference) {
		path := append([]string{}, entry.Get("path").Strings()...)
		return commandName(path), Difference{Command: path}
	})
	d.section(func(n *jsonv.Node) []jsonv.Member { return keyed(n.Get("prompts"), "name") }, func(key string, _ *jsonv.Node) (string, Difference) {
		return "prompt " + strconv.Quote(key), Difference{Prompt: key}
	})
	d.section(func(n *jsonv.Node) []jsonv.Member { return keyed(n.Get("resources"), "uri") }, func(key string, _ *jsonv.Node) (string, Difference) {
		return "resource " + strconv.Quote(key), Difference{Resource: key}
	})
	for _, section := range []string{"schemas", "errors"} {
		d.section(func(n *jsonv.Node) []jsonv.Member { return n.At("components", section).Fields() }, func(key string, _ *jsonv.Node) (string, Difference) {
			name, users := fmt.Sprintf("%s %q", strings.TrimSuffix(section, "s"), key), d.users(jsonv.Pointer("components", section, key))
			part := name
			if len(users) > 0 {
				name += " (used by " + some(users, ", ") + ")"
			}
			return name, Difference{Part: part, Methods: users}
		})
	}
	rest := func(n *jsonv.Node) *jsonv.Node {
		return n.Without("operations", "cli", "prompts", "resources", "components")
	}
	if details := changes(nil, "", rest(old), rest(d.fresh)); details != nil {
		d.add(Difference{}, old, "the manifest differs: "+some(details, "; "))
	}
	if d.found == nil {
		d.add(Difference{}, old, "the manifest says the same as the source, but its order or layout is not the canonical one")
	}
	return d.found
}

type drift struct {
	old      *Text
	fresh    *jsonv.Node
	found    []Difference
	referers map[string][]string // from a component's pointer to the methods and the components' pointers that name it
}

func (d *drift) add(diff Difference, at *jsonv.Node, message string) {
	diff.Fault = d.old.FaultAt(at, CodeDrift, message)
	diff.Path = ""
	d.found = append(d.found, diff)
}

// section compares the entries that list finds in each manifest.
func (d *drift) section(list func(root *jsonv.Node) []jsonv.Member, describe func(key string, entry *jsonv.Node) (string, Difference)) {
	pair(list(d.old.Root), list(d.fresh), func(key string, old, fresh *jsonv.Node) {
		var what string
		if old == nil {
			what = " is in the source, but not in the manifest"
		} else if fresh == nil {
			what = " is in the manifest, but no longer in the source"
		} else if details := changes(nil, "", old, fresh); details != nil {
			what = " differs: " + some(details, "; ")
		} else {
			return
		}
		name, diff := describe(key, cmp.Or(old, fresh))
		diff.Part = cmp.Or(diff.Part, name)
		if diff.Command != nil && old != nil && fresh != nil && jsonv.Equal(old.Without("options"), fresh.Without("options")) {
			pair(keyed(old.Get("options"), "option"), keyed(fresh.Get("options"), "option"), func(option string, old, fresh *jsonv.Node) {
				if !jsonv.Equal(old, fresh) {
					diff.Options = append(diff.Options, option)
				}
			})
		}
		d.add(diff, cmp.Or(old, d.old.Root), name+what)
	})
}

// pair visits each key of either list, in order.
func pair(old, fresh []jsonv.Member, visit func(key string, old, fresh *jsonv.Node)) {
	both := map[string][2]*jsonv.Node{}
	for side, members := range [2][]jsonv.Member{old, fresh} {
		for _, m := range members {
			values := both[m.Key]
			values[side] = m.Value
			both[m.Key] = values
		}
	}
	for _, key := range slices.Sorted(maps.Keys(both)) {
		visit(key, both[key][0], both[key][1])
	}
}

// keyed lists an array's items under the value of one of their members.
func keyed(list *jsonv.Node, by string) []jsonv.Member {
	var members []jsonv.Member
	for _, item := range list.Elems() {
		members = append(members, jsonv.Member{Key: cmp.Or(item.Get(by).Str(), string(item.Get(by).Compact())), Value: item})
	}
	return members
}

// changes appends a phrase for each place below at where two values differ.
func changes(details []string, at string, old, fresh *jsonv.Node) []string {
	below := func(key string, old, fresh *jsonv.Node) {
		details = changes(details, strings.TrimPrefix(at+"."+key, "."), old, fresh)
	}
	switch by, lists := namedLists[at], old.Is(jsonv.Array) && fresh.Is(jsonv.Array); {
	case old == nil:
		return append(details, fmt.Sprintf("%s is new (%s)", at, fresh))
	case fresh == nil:
		return append(details, at+" is gone")
	case bytes.Equal(old.Compact(), fresh.Compact()):
	case old.Is(jsonv.Object) && fresh.Is(jsonv.Object):
		pair(old.Members, fresh.Members, below)
	case lists && by != "":
		before := len(details)
		if pair(keyed(old, by), keyed(fresh, by), below); len(details) == before {
			return append(details, at+" are in another order")
		}
	case lists && len(old.Items) == len(fresh.Items) && old.Items[0].Is(jsonv.Object):
		for i := range old.Items {
			below(strconv.Itoa(i), old.Items[i], fresh.Items[i])
		}
	default:
		return append(details, fmt.Sprintf("%s was %s, is now %s", at, old, fresh))
	}
	return details
}

// users returns the methods of the fresh manifest that reach a component.
func (d *drift) users(component string) []string {
	if d.referers == nil {
		d.referers = map[string][]string{}
		for _, o := range keyed(d.fresh.Get("operations"), "method") {
			d.noteReferences("."+o.Key, o.Value) // no pointer starts with a dot
		}
		for _, section := range d.fresh.Get("components").Fields() {
			for _, c := range section.Value.Members {
				d.noteReferences(jsonv.Pointer("components", section.Key, c.Key), c.Value)
			}
		}
	}
	var methods []string
	seen := map[string]bool{component: true}
	for queue := []string{component}; len(queue) > 0; queue = queue[1:] {
		if method, ok := strings.CutPrefix(queue[0], "."); ok {
			methods = append(methods, method)
		}
		for _, next := range d.referers[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	slices.Sort(methods)
	return methods
}

func (d *drift) noteReferences(from string, n *jsonv.Node) {
	if pointer, err := url.PathUnescape(n.Get("$ref").Str()); err == nil {
		if tokens := jsonv.Tokens(pointer); len(tokens) > 2 {
			to := jsonv.Pointer(tokens[:3]...)
			d.referers[to] = append(d.referers[to], from)
		}
	}
	for _, item := range n.Items {
		d.noteReferences(from, item)
	}
	for _, m := range n.Members {
		d.noteReferences(from, m.Value)
	}
}

// some joins the first few phrases, and counts the rest.
func some(phrases []string, separator string) string {
	const most = 5
	if len(phrases) > most {
		phrases = append(phrases[:most:most], fmt.Sprintf("and %d more", len(phrases)-most))
	}
	return strings.Join(phrases, separator)
}
