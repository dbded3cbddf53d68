package manifest

import "github.com/opvet/opvet/internal/json/jsonv"

// result is a method's result, which is kept until the references of the whole document are linked.
type result struct {
	method string
	schema *jsonv.Node
}

// secrets reports each part of a result that is marked as a secret. One that several results share is reported once.
func (v *Verifier) secrets() {
	reported := map[*jsonv.Node]bool{}
	for _, r := range v.results {
		for _, secret := range v.Links.Secrets(r.schema) {
			if mark := secret.Nodes[len(secret.Nodes)-1]; !reported[mark] {
				reported[mark] = true
				v.ReportHarmless(mark, CodeSecret, "the result of %q %s; everyone who calls it gets to see that", r.method, secret.Describe())
			}
		}
	}
}
