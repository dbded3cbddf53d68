// Package config serves commands that have a --region, and those that have none.
package config

import (
	"context"

	"github.com/spf13/pflag"
)

type key struct{}

func With(ctx context.Context, set *pflag.FlagSet) context.Context {
	return context.WithValue(ctx, key{}, set)
}

func Load(ctx context.Context) bool { return overridden(ctx.Value(key{}).(*pflag.FlagSet)) }

func overridden(set *pflag.FlagSet) bool { return set.Changed("region") }
