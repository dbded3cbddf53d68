package validate

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/opvet/opvet/internal/json/payload"
)

// patternTime is how long the patterns that need backtracking may take on one payload, all together.
const patternTime = time.Second

// Pattern is a regular expression of JSON Schema, whose dialect is ECMAScript's.
//
// Go's regexp takes linear time, so it decides wherever the two dialects agree, and for the spellings
// that only Go has, such as [[:alpha:]]. Lookaround and backreferences need a backtracking engine.
type Pattern struct {
	source       string
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// disputedSpace holds the characters that \s or a dot matches in only one of the two dialects.
const disputedSpace = "\r\v\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"

// CompilePattern compiles the value of a pattern keyword.
func CompilePattern(source string) (*Pattern, error) {
	p := &Pattern{source: source}
	p.linear, _ = regexp.Compile(source) // if Go refuses it, the other engine decides
	// ECMAScript reads [] and [^] as whole classes, where Go goes on looking for their end.
	emptyClass := strings.Contains(source, "[]") || strings.Contains(source, "[^]")
	if p.linear != nil && !emptyClass && !mentionsSpace(source) {
		return p, nil
	}
	backtracking, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil && p.linear == nil {
		return nil, err
	}
	if err == nil {
		backtracking.MatchTimeout = patternTime
		p.backtracking = backtracking
		if emptyClass {
			p.linear = nil
		}
	}
	return p, nil
}

// mentionsSpace reports whether a pattern may hold \s, \S or a dot.
func mentionsSpace(source string) bool {
	for i := 0; i < len(source); i++ {
		if source[i] == '.' {
			return true
		}
		if source[i] == '\\' && i+1 < len(source) {
			if i++; source[i] == 's' || source[i] == 'S' {
				return true
			}
		}
	}
	return false
}

func (p *Pattern) backtracks(text string) bool {
	return p.linear == nil || p.backtracking != nil && strings.ContainsAny(text, disputedSpace)
}

// Match reports whether the pattern matches somewhere in a text. It fails if that takes too long.
func (p *Pattern) Match(text string) (bool, error) {
	if !p.backtracks(text) {
		return p.linear.MatchString(text), nil
	}
	matched, err := p.backtracking.MatchString(text)
	if err != nil { // its only error is the timeout, and quotes the text, which may be a secret
		return false, p.tooSlow()
	}
	return matched, nil
}

func (p *Pattern) tooSlow() error {
	return fmt.Errorf("matching the pattern %s took longer than the limit of %v", payload.Clip(p.source), patternTime)
}

// String returns the pattern as it is written.
func (p *Pattern) String() string { return p.source }

// timedPattern is a pattern as the validator calls it. It charges its backtracking to the running check.
type timedPattern struct {
	*Pattern
	schema *Schema
}

func (p timedPattern) MatchString(text string) bool {
	if !p.backtracks(text) {
		return p.linear.MatchString(text)
	}
	start := time.Now()
	matched, err := p.Match(text)
	if p.schema.run.backtracked += time.Since(start); err != nil || p.schema.run.backtracked > patternTime {
		panic(refusal{p.tooSlow()})
	}
	return matched
}
