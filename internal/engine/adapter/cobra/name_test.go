package cobra_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

func TestUsageLineWithSeveralValues(t *testing.T) {
	spec := func(says, other string, known bool) adaptertest.Spec {
		return adaptertest.Spec{
			Says: says,
			Main: `use := "at HH:MM"
				if os.Getenv("CLOCK") == "12" { use = "` + other + `" }
				_ = (&cobra.Command{Use: use}).Execute()`,
			Check: func(t *testing.T, m *model.Model) {
				if name := m.Commands[0].Name; name.Known != known || name.Is("at") != known {
					t.Errorf("the name is %+v", name)
				}
			},
		}
	}
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		spec("the name is known if all begin with it", "at HH:MMPM", true),
		spec("and not otherwise", "by HH:MM", false),
	})
}
