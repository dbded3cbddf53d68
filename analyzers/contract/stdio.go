package contract

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

func pingServer(logs string) string {
	return `func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("ping"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		` + logs + `
		return mcp.NewToolResultText("pong"), nil
	})
	_ = server.ServeStdio(s)
}`
}

var stdioWrite = &check.Rule{
	Info: rule.Info{
		Code: "OP214", Name: "stdio-write", Severity: finding.Error,
		Summary: "a server on stdio writes something other than the protocol to standard output while it serves",
		Doc: "Standard output carries the protocol, and the MCP specification allows nothing else on it. A client reports a parse error for such a line, or drops the connection. Write to standard error.\n\n" +
			"It covers a print in a handler or in what that calls, a print on the way to serving, and a logger that is set up with standard output: `log`, `slog`, zap, logrus, zerolog or charmbracelet/log. " +
			"A program that has pointed `os.Stdout` elsewhere before it serves may print.",
		Bad: pingServer(`fmt.Println("ping called")`), Good: pingServer(`fmt.Fprintln(os.Stderr, "ping called")`),
	},
	Run: func(p *check.Pass) {
		for _, serve := range p.Stdio {
			// One call may write through either of several loggers.
			reached := map[model.Loc]model.Guard{}
			writes := slices.DeleteFunc(slices.Clone(p.StdoutWrites), func(w model.StdoutWrite) bool {
				return w.Handler == nil && (w.Thread != serve.Thread || w.Seq >= serve.Seq) || serve.Redirected && w.At == w.Call || !p.Logic.Compatible(w.When, serve.When)
			})
			for _, w := range writes {
				reached[w.Call] = p.Logic.Or(reached[w.Call], w.When)
			}
			greeted := false // the first print on the way to serving stands for the others
			for _, w := range writes {
				who := "the program"
				proven := p.Logic.Assures(serve.When, reached[w.Call])
				if w.Handler != nil && !proven {
					proven, _ = p.Logic.Attempt(p.Logic.And(w.When, serve.When), serve.When)
				}
				if w.Handler != nil {
					who = w.Handler.Label()
				}
				isBanner := w.Handler == nil && w.At == w.Call
				if !proven || isBanner && greeted {
					continue
				}
				greeted = greeted || isBanner
				message := who + " writes to standard output here"
				if w.At != w.Call {
					message = fmt.Sprintf("this logger writes to standard output, and %s uses it (%s)", who, check.Short(w.Call))
				}
				p.Report(check.Report{
					Message: fmt.Sprintf("%s; that is where the server speaks the protocol (%s), so clients fail to parse it", message, check.Where(serve.Place)),
					Parties: []check.Party{{Role: "written here", Place: w.Place}},
					Context: []check.Party{{Role: "used here", Place: model.Place{At: w.Call}}, {Role: "served on stdio here", Place: serve.Place}},
				})
			}
		}
	},
}
