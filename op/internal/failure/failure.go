// Package failure gives an error the form that every surface reports it in.
package failure

import (
	"errors"
	"fmt"
	"strings"

	"github.com/opvet/opvet/op"
)

// InvalidInput is the code of a request that was refused before the operation ran.
const InvalidInput = "invalid_input"

// Failure is an error as data. Only domain errors and refused requests have a code.
type Failure struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
}

// Coded makes sure that the text of a domain error shows its code, which a wrapper may have dropped.
func Coded(err error) error {
	if domain, ok := errors.AsType[*op.Error](err); ok && !strings.Contains(err.Error(), domain.Code) {
		return fmt.Errorf("%s: %w", domain.Code, err)
	}
	return err
}

// Of describes an error.
func Of(err error) Failure {
	if domain, ok := errors.AsType[*op.Error](err); ok {
		return Failure{domain.Code, strings.TrimPrefix(err.Error(), domain.Code+": ")}
	}
	return Failure{Message: err.Error()}
}
