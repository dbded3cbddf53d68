// Panics while the command is built: the fields of its options are found by reflection, and two of them claim -u.
package main

import (
	"fmt"
	"reflect"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

type binder interface{ Bind(*pflag.FlagSet) }

type Account struct{ user string }

func (a *Account) Bind(fs *pflag.FlagSet) { fs.StringVarP(&a.user, "user", "u", "", "") }

type options struct {
	Account
	Address string `flag:"url" short:"u"` // want `OP302 -u of --url in "login" is already the shorthand of --user`
}

func bindAll[T binder](fs *pflag.FlagSet, target any) {
	v := reflect.ValueOf(target).Elem()
	for i := range v.NumField() {
		field, tag := v.Field(i).Addr().Interface(), v.Type().Field(i).Tag
		if b, ok := field.(T); ok {
			b.Bind(fs)
		} else if text, ok := field.(*string); ok {
			fs.StringVarP(text, tag.Get("flag"), tag.Get("short"), "", "")
		}
	}
}

func main() {
	var opts options
	cmd := &cobra.Command{Use: "login"}
	bindAll[binder](cmd.Flags(), &opts)
	fmt.Println(cmd.Execute())
}
