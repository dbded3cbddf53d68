// Runs normally: each command reaches its parent, and each flag its set, by a route that is hard to follow.
package main

import (
	"container/list"
	"context"
	"fmt"
	"reflect"
	"runtime"

	"github.com/spf13/cobra"
)

type key struct{}

type mounter interface{ mount(parent *cobra.Command) }

type wrapped struct{ cobra.Command }

func (w *wrapped) mount(parent *cobra.Command) { parent.AddCommand(&w.Command) }

var planNineCmd = &cobra.Command{Use: "plumb"}

func viaContext(ctx context.Context) {
	ctx.Value(key{}).(*cobra.Command).Flags().String("from-context", "", "")
}

func viaTags(cmd *cobra.Command, options any) {
	for field := range reflect.TypeOf(options).Fields() {
		cmd.Flags().String(field.Tag.Get("flag"), "", "")
	}
}

func reads(name string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		_, err := cmd.Flags().GetString(name)
		return err
	}
}

func main() {
	root := &cobra.Command{Use: "app"}

	queue := list.New()
	queue.PushBack(&cobra.Command{Use: "listed"})
	root.AddCommand(queue.Front().Value.(*cobra.Command))

	channel := make(chan *cobra.Command, 1)
	channel <- &cobra.Command{Use: "sent"}
	root.AddCommand(<-channel)

	var m mounter = &wrapped{cobra.Command{Use: "wrapped"}}
	m.mount(root)

	if runtime.GOOS == "plan9" {
		root.AddCommand(planNineCmd)
	}

	stored := &cobra.Command{Use: "stored", RunE: reads("from-context")}
	viaContext(context.WithValue(context.Background(), key{}, stored))

	tagged := &cobra.Command{Use: "tagged", RunE: reads("region")}
	viaTags(tagged, struct {
		Region string `flag:"region"`
	}{})

	template := cobra.Command{Short: "copied"}
	first, second := template, template
	first.Use, second.Use = "first", "second"
	first.Flags().String("name", "", "")
	second.Flags().String("name", "", "")

	root.AddCommand(stored, tagged, &first, &second)
	for _, name := range []string{"stored", "tagged"} {
		root.SetArgs([]string{name})
		fmt.Println(root.Execute())
	}
}
