package core

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/opspec/opschema"
)

// Redacted is what is shown in place of a secret.
const Redacted = "[redacted]"

// secrets are the texts that an invocation must not report.
type secrets struct {
	mu       sync.Mutex
	texts    []string
	replacer *strings.Replacer // of texts; nil until it is needed
}

// Conceal keeps secrets out of the invocation's error, its emitted lines and the message of its panic.
// It also covers the escaped forms in which Go, JSON and URLs write them.
func (i *Invocation) Conceal(values ...string) {
	s := &i.secrets
	s.mu.Lock()
	defer s.mu.Unlock()
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	for _, value := range values {
		if value != "" {
			s.texts = append(s.texts, value, unquote(strconv.Quote(value)), unquote(string(opschema.Marshal(value))),
				url.QueryEscape(value), url.PathEscape(value))
			s.replacer = nil
		}
	}
}

func (i *Invocation) redact(text string) string {
	for ; i != nil; i = i.outer {
		text = i.secrets.replace(text)
	}
	return text
}

func (s *secrets) replace(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.texts == nil {
		return text
	}
	if s.replacer == nil {
		// The longest come first, or a secret that starts with another would be replaced only in part.
		slices.SortFunc(s.texts, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
		s.texts = slices.Compact(s.texts)
		var pairs []string
		for _, secret := range s.texts {
			pairs = append(pairs, secret, Redacted)
		}
		s.replacer = strings.NewReplacer(append(pairs, Redacted, Redacted)...) // what is redacted already stays whole
	}
	return s.replacer.Replace(text)
}
