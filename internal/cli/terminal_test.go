package cli

import (
	"testing"
	"time"
)

type writes chan string

func (w writes) Write(data []byte) (int, error) {
	w <- string(data)
	return len(data), nil
}

func TestProgress(t *testing.T) {
	var p progress
	p.update(3, 7)
	out := make(writes, 1000)
	p.show(out, time.Hour)()
	if len(out) > 0 {
		t.Errorf("a short run printed %q", <-out)
	}

	stop := p.show(out, 0)
	first := <-out
	stop()
	close(out)
	var last string
	for text := range out {
		last = text
	}
	if first != "\r\x1b[Kopvet: 3 of 7 packages" || last != "\r\x1b[K" {
		t.Errorf("a long run began with %q and ended with %q", first, last)
	}
}
