package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/host"
)

// checkerArg, as the first argument, hands the remaining ones to singlechecker.
const checkerArg = "-singlechecker"

func newVetCommand() *cobra.Command {
	var load loadFlags
	cmd := &cobra.Command{
		Use:   "vet [packages]",
		Short: "Lint with the stock singlechecker instead of opvet's own loader",
		Long: `Lint with the stock singlechecker instead of opvet's own loader.

It is slower, and gives the same findings except those that need the whole module.`,
	}
	load.register(cmd)
	json := cmd.Flags().Bool("json", false, "print singlechecker's JSON, and exit 0 even with findings")
	fix := cmd.Flags().Bool("fix", false, "apply the suggested fixes")
	diff := cmd.Flags().Bool("diff", false, "print the suggested fixes as a unified diff, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		q, err := load.query(cmd, patterns)
		if err != nil {
			return err
		}
		return runChecker(cmd, q, fmt.Sprint("-json=", *json), fmt.Sprint("-fix=", *fix || *diff), fmt.Sprint("-diff=", *diff))
	}
	return cmd
}

// runChecker runs singlechecker in a child process, because it ends its process, with statuses that are not opvet's.
func runChecker(cmd *cobra.Command, q golist.Query, flags ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if len(q.Patterns) == 0 {
		q.Patterns = []string{"./..."}
	}
	args := slices.Concat([]string{checkerArg, fmt.Sprint("-test=", q.Tests), fmt.Sprint("-tests=", q.Tests)}, flags, []string{"--"}, q.Patterns)
	child := exec.CommandContext(cmd.Context(), self, args...)
	child.Stdout, child.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
	if len(q.Tags) > 0 {
		// Its own -tags flag does nothing. The variable would hide flags set with go env -w, so ask for those.
		goflags, err := exec.CommandContext(cmd.Context(), "go", "env", "GOFLAGS").Output()
		if err != nil {
			return fmt.Errorf("go env: %w", err)
		}
		child.Env = append(child.Environ(), "GOFLAGS="+strings.TrimSpace(string(goflags))+" -tags="+strings.Join(q.Tags, ","))
	}
	err = child.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		const foundSomething = 3
		if exit.ExitCode() == foundSomething {
			return errFindings
		}
		return errors.New("not every package could be analysed")
	}
	return err
}

// serveChecker answers the calls of go vet -vettool, go fix -fixtool and runChecker, and reports whether args is one.
func serveChecker(args []string) (bool, error) {
	switch {
	case len(args) == 0:
		return false, nil
	case args[0] == "-V=full":
		return true, printToolID()
	case args[0] == checkerArg:
		os.Args = slices.Delete(os.Args, 1, 2)
	case args[0] != "-flags" && !strings.HasSuffix(args[len(args)-1], "vet.cfg"):
		return false, nil
	}
	singlechecker.Main(analyzers.Analyzer)
	return true, nil
}

// printToolID gives go vet the key that it caches results under. That must change with the
// settings and manifests too, of which go vet knows nothing.
func printToolID() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	_, err = fmt.Printf("opvet version devel buildID=%.16x%.16x\n", sha256.Sum256(binary), host.VetSalt(context.Background()))
	return err
}
