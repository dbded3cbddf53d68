package diff

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// AcceptedFile is where a module records its accepted changes, from its folder.
const AcceptedFile = "contracts/accepted.json"

const acceptedVersion = 1

// Acceptance records that a team meant one change that fails the gate.
type Acceptance struct {
	Program string `json:"program"`
	Subject string `json:"subject"`
	Where   string `json:"where,omitempty"`
	Change  string `json:"change"`
	Digest  string `json:"digest,omitempty"` // of the values that Change may shorten
	Reason  string `json:"reason"`
}

// Accepted is the content of an [AcceptedFile], the oldest entry first.
type Accepted []Acceptance

type acceptedFile struct {
	Version int      `json:"accepted_version"`
	Changes Accepted `json:"changes"`
}

// ParseAccepted reads an [AcceptedFile].
func ParseAccepted(data []byte) (Accepted, error) {
	root, err := jsonv.Parse(data) // for its messages, which name the cause
	if err != nil {
		return nil, err
	}
	var file acceptedFile
	err = json.Unmarshal(root.Compact(), &file)
	switch {
	case file.Version > acceptedVersion:
		return nil, fmt.Errorf("version %d is newer than this opvet reads (%d); upgrade opvet", file.Version, acceptedVersion)
	case file.Version < 1:
		return nil, errors.New(`this is not opvet's list of accepted changes: it has no "accepted_version"`)
	case err != nil:
		return nil, err
	}
	for _, a := range file.Changes {
		if strings.TrimSpace(a.Reason) == "" {
			return nil, fmt.Errorf("the entry for %s has no reason", a.Subject)
		}
	}
	return file.Changes, nil
}

// Bytes returns the file.
func (list Accepted) Bytes() []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	_ = e.Encode(acceptedFile{acceptedVersion, list}) // strings always encode, and a Buffer never fails
	return b.Bytes()
}

// Acceptance returns the entry that accepts a change.
func (c Change) Acceptance(reason string) Acceptance {
	a := Acceptance{Program: c.Program, Subject: c.Subject, Where: c.Where, Change: c.Message, Reason: reason}
	if c.detail != "" {
		a.Digest = fmt.Sprintf("%.6x", sha256.Sum256([]byte(c.detail)))
	}
	return a
}

func (a Acceptance) change() Acceptance {
	a.Reason = ""
	return a
}

// Since returns the entries that were added after an earlier state of the file. One that the old side of a
// comparison already has was for an earlier change, and must not cover the same change made once more.
func (list Accepted) Since(earlier Accepted) Accepted {
	spent := map[Acceptance]int{}
	for _, a := range earlier {
		spent[a.change()]++
	}
	return slices.DeleteFunc(slices.Clone(list), func(a Acceptance) bool {
		spent[a.change()]--
		return spent[a.change()] >= 0
	})
}

// Mark gives each failing change that has an entry that entry's reason.
func (list Accepted) Mark(changes []Change) {
	reasons := map[Acceptance]string{}
	for _, a := range list {
		reasons[a.change()] = a.Reason
	}
	for i, c := range changes {
		if c.Fails() {
			changes[i].Accepted = reasons[c.Acceptance("")]
		}
	}
}
