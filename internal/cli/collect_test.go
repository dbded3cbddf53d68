package cli

import "testing"

func TestGrowth(t *testing.T) {
	const mb = 1 << 20
	for _, c := range []struct {
		name            string
		live, allocated uint64
		packages        int64
		want            int
	}{
		{"at the start", 0, 0, 0, 1600},
		{"a small heap", 16 * mb, 200 * mb, 50, 400},
		{"outlining", 100 * mb, 200 * mb, 0, 100},
		{"many packages", 100 * mb, 200 * mb, 50, 100},
		{"an edit that makes garbage", 100 * mb, 900 * mb, 1, 100},
		{"an edit that makes little", 100 * mb, 200 * mb, 1, 300},
	} {
		if got := growth(c.live, c.allocated, c.packages); got != c.want {
			t.Errorf("%s: got %d%%, want %d%%", c.name, got, c.want)
		}
	}
}
