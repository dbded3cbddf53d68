package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// takesEscapes reports whether w is a terminal that understands ANSI escape sequences.
func takesEscapes(w io.Writer) bool { return isTerminal(w) && os.Getenv("TERM") != "dumb" }

func wantsColor(w io.Writer) bool { return takesEscapes(w) && os.Getenv("NO_COLOR") == "" }

// progress is a status line.
type progress struct {
	done, total atomic.Int64
}

func (p *progress) update(done, total int) {
	p.total.Store(int64(total))
	p.done.Store(int64(done))
}

// show keeps the line on w up to date, starting after delay so that short runs stay quiet.
// The function that it returns erases the line.
func (p *progress) show(w io.Writer, delay time.Duration) (stop func()) {
	const erase = "\r\x1b[K"
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for drawn := false; ; drawn, delay = true, 100*time.Millisecond {
			select {
			case <-stopped:
				if drawn {
					fmt.Fprint(w, erase)
				}
				return
			case <-time.After(delay):
			}
			if total := p.total.Load(); total == 0 {
				fmt.Fprint(w, erase, "opvet: finding packages")
			} else {
				fmt.Fprintf(w, "%sopvet: %d of %d packages", erase, p.done.Load(), total)
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}
