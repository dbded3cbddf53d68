// Package jobs declares operations for another package to mount.
package jobs

import "example.com/cases/op/ok_packages/kit"

type Input struct {
	Region  string `json:"region,omitempty"`
	Timeout int64  `json:"timeout,omitempty"`
	hidden  bool
}

var List, Show, Job = kit.Query[Input]("list"), kit.Query[struct{}]("show"), kit.Query[struct{}]("job")
