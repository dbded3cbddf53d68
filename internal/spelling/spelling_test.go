package spelling

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"width", "dry-run", "id", "region"}
	for word, want := range map[string]string{"widht": "width", "DryRun": "dry-run", "regin": "region", "ip": "", "wtdih": "", "height": ""} {
		if got := Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestRespelling(t *testing.T) {
	names := []string{"per_page", "secure", "re-sign", "resign"}
	for word, want := range map[string]string{"perPage": "per_page", "insecure": "", "Resign": ""} {
		if got := Respelling(word, names); got != want {
			t.Errorf("Respelling(%q) = %q, want %q", word, got, want)
		}
	}
}
