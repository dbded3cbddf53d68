package lower

import "testing"

func TestBazelKeepsDependenciesApart(t *testing.T) {
	for file, want := range map[string]bool{
		"main.go": false, "cmd/external/x.go": false, "bazel-out/k8-fastbuild/bin/api/x.go": false,
		"external/dep/x.go": true, "../dep/x.go": true, "bazel-out/k8-fastbuild/bin/external/dep/x.go": true,
	} {
		if got := thirdParty(sandboxModule("main", file)); got != want {
			t.Errorf("%s is a dependency's: %t", file, got)
		}
	}
}
