package spelling

import (
	"math/rand/v2"
	"testing"
)

func TestStyles(t *testing.T) {
	for name, want := range map[string][3]string{
		"list_pods":      {"list_pods", "list-pods", "listPods"},
		"dry-run":        {"dry_run", "dry-run", "dryRun"},
		"userID":         {"user_id", "user-id", "userID"},
		"getHTTPHeaders": {"get_http_headers", "get-http-headers", "getHTTPHeaders"},
		"Jobs.ListAll":   {"jobs.list_all", "jobs.list-all", "jobs.listAll"},
		"s3_bucket":      {"s3_bucket", "s3-bucket", "s3Bucket"},
	} {
		for i, style := range []Style{Snake, Kebab, Camel} {
			if got := style.Apply(name); got != want[i] {
				t.Errorf("%s in %s is %s, want %s", name, style, got, want[i])
			}
		}
	}
}

// The name that a message suggests must itself pass.
func TestStyledNamesStay(t *testing.T) {
	r, letters := rand.New(rand.NewPCG(1, 2)), []rune("abAB1_-. é")
	for range 2000 {
		name := make([]rune, r.IntN(9))
		for i := range name {
			name[i] = letters[r.IntN(len(letters))]
		}
		for _, style := range []Style{Snake, Kebab, Camel, Any} {
			if once := style.Apply(string(name)); style.Apply(once) != once {
				t.Fatalf("%q in %s is %q, and then %q", string(name), style, once, style.Apply(once))
			}
		}
	}
}
