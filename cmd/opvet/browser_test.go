//go:build browser && unix

package main

import (
	"flag"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var screenshot = flag.Bool("screenshot", false, "rewrite docs/inspect.png")

// inspectPage returns the address of the page for some packages.
func inspectPage(t *testing.T, dir, pattern string) string {
	t.Helper()
	cmd := exec.Command("opvet", "inspect", "--format", "html", pattern)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	cmd.Env = append(cmd.Environ(), "OPVET_CACHE=off")
	page, err := cmd.Output()
	file := filepath.Join(t.TempDir(), "page.html")
	if err != nil || os.WriteFile(file, page, 0o644) != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: file}).String()
}

const (
	heading    = `document.querySelector("h1").textContent`
	listed     = `[...document.querySelectorAll("nav a.item")].filter((a) => a.checkVisibility()).map((a) => a.title).join()`
	overflows  = `[document.documentElement, document.querySelector("main")].some((e) => e.scrollWidth > e.clientWidth)`
	background = `getComputedStyle(document.body).backgroundColor`
)

func TestPageOfHauler(t *testing.T) {
	b, page := newBrowser(t), inspectPage(t, hauler, "./...")
	b.open(page)
	b.shows("7 operations 10 commands", "0 findings 0 unresolved", "hauler_status tool hauler status List jobs read-only")

	// By keyboard alone: search for a flag, go to what has it, and back.
	b.press("/")
	b.write("--after")
	b.equals(listed, "hauler,hauler request")
	b.press("ArrowDown")
	b.equals(heading, "hauler request")
	b.press("Enter", "Tab", "Enter")
	b.equals(heading, "hauler_request")
	b.shows("hauler request also run maps input request.cli.go:", "argv <command> string[] positional 1 required",
		"cwd --cwd, -C string relaxed", "laneKey --lane, -l", `pattern "^/"`, "ticket string required", "no_job 3 no such job")
	b.press("Escape", "Escape", "ArrowDown")
	b.equals(heading, "hauler_result")
	b.equals("document.activeElement.title", "hauler_result")

	for query, want := range map[string]string{"List jobs": "hauler_status", "no_job exitCode await": "hauler_await", "--yes": "hauler kill"} {
		b.search(query)
		b.press("Enter")
		b.equals(heading, want)
	}
	b.open(page + "#operation/hauler_status")
	b.shows("--json boolean built in", "It declares no errors.")
	b.resize(400)
	b.equals(overflows, "false")
	b.resize(1280)

	for scheme, colour := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(20, 23, 28)"} {
		b.prefer(scheme)
		b.equals(background, colour)
	}
	b.prefer("light")
	if *screenshot {
		b.open("about:blank")
		b.open(page + "#operation/hauler_request")
		b.capture(filepath.Join("..", "..", "docs", "inspect.png"))
	}
	b.eval(`document.getElementById("theme").click()`)
	b.equals(background, "rgb(20, 23, 28)")
	b.demandQuiet(page)
}

func TestPageSearchAndHistory(t *testing.T) {
	if err := downloadLibraries(); err != nil {
		t.Fatal(err)
	}
	b, page := newBrowser(t), inspectPage(t, libraries, "./cobra/ok_page")
	b.open(page)
	// Other commands have each of these names in their paths or descriptions, and come first in the list.
	for _, path := range []string{"pr", "status", "pr status"} {
		b.search(path)
		b.press("Enter")
		b.equals(heading, "hub "+path)
	}
	b.equals("document.title", "hub pr status · testdata · opvet inspect")
	b.shows("Show checks and reviews.", "hub pr status 7", "1 from hub")
	b.equals(`[...document.querySelectorAll("main .spelling")].map((e) => e.textContent).join(" ")`, "--limit --repo, -R")
	b.eval("history.back()")
	b.equals(heading, "hub status")

	// The arrows add one step to the history, however far they go.
	b.press("Escape", "Escape", "ArrowUp", "ArrowUp")
	b.equals(heading, "hub pr")
	b.eval("history.back()")
	b.equals(heading, "hub status")

	b.search("--repo")
	b.equals(listed, "hub,hub browse,hub pr,hub pr status,hub status")
	b.search("-r")
	b.equals(listed, "hub,hub browse")
	b.eval(`document.querySelector("main").focus()`)
	b.press("Escape")
	b.equals("document.activeElement.title", "hub status")

	b.resize(400)
	b.open(page + "#command/hub")
	b.shows("default 9223372036854775807")
	b.equals(overflows, "false")
	b.search("no such thing")
	b.equals(`document.querySelector("nav").innerText.includes("No matches")`, "true")
	b.press("Escape")

	b.open(page + "#command/hub%20gone")
	b.shows("This page has no command/hub gone.", "Overview")
	b.demandQuiet(page)
}

func TestPageOfPromptsAndResources(t *testing.T) {
	if err := downloadLibraries(); err != nil {
		t.Fatal(err)
	}
	b, page := newBrowser(t), inspectPage(t, libraries, "./mcpgo/ok_described")
	b.open(page)
	b.shows("1 prompt 1 resource")
	b.search("audience")
	b.press("Enter")
	b.equals(heading, "summarise")
	b.shows("audience required Who will read it")
	b.search("notes://")
	b.press("Enter")
	b.shows("notes://{id} resource template note text/markdown")
	b.demandQuiet(page)
}

func TestPageShowsTextAndFindings(t *testing.T) {
	if err := downloadLibraries(); err != nil {
		t.Fatal(err)
	}
	b, page := newBrowser(t), inspectPage(t, libraries, "./op/markup")
	b.open(page)
	b.shows("1 finding 1 unresolved")
	b.press("ArrowDown")
	b.shows(`</script><img src="x.png" onerror="document.title='ran'"> {{script}}`, "<b>bold</b>", "OP202")
	b.press("ArrowDown")
	b.shows("<i>app</i>", "Unresolved it may have more commands")
	b.press("ArrowDown")
	b.shows(`OP202 Flags of "app notes"`)
	if title := b.eval("document.title"); !strings.HasSuffix(title, "opvet inspect") {
		t.Errorf("the title is %q", title)
	}
	b.demandQuiet(page)
}
