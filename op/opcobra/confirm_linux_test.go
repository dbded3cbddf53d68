package opcobra_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// terminal returns a real terminal on which someone has typed.
func terminal(t *testing.T, typed string) *os.File {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no pseudo-terminals:", err)
	}
	t.Cleanup(func() { _ = keyboard.Close() })
	if err := unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	n, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	if err != nil {
		t.Fatal(err)
	}
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tty.Close() })
	if _, err := keyboard.WriteString(typed); err != nil {
		t.Fatal(err)
	}
	return tty
}

func TestPrompt(t *testing.T) {
	for typed, want := range map[string]string{
		"Y\n":  "0|on cli\nstatus 0\n|Run app work? [y/N] ",
		"\n":   "2||Run app work? [y/N] Error: not confirmed\n",
		"\x04": "2||Run app work? [y/N] \nError: not confirmed\n",
	} {
		root := workRoot(new(words))
		root.SetIn(terminal(t, typed))
		expect(t, root, "work", want)
	}
}

func TestInterruptAtThePrompt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	root := workRoot(new(words))
	root.SetContext(ctx)
	root.SetIn(terminal(t, ""))
	expect(t, root, "work", "130||Run app work? [y/N] \nError: context canceled\n")
}
