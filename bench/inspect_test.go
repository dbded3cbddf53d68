//go:build unix

package bench

import "testing"

// BenchmarkInspect times the page against the text, from the cache: that is where a format costs the largest share.
func BenchmarkInspect(b *testing.B) {
	text := command{dir: moduleDir(b), args: []string{build(b, "../cmd/opvet"), "inspect"}, env: "OPVET_CACHE=" + b.TempDir()}
	page := text
	page.args = []string{text.args[0], "inspect", "--format", "html"}
	text.run(b)
	var pages, texts []cost
	for b.Loop() {
		pages, texts = append(pages, page.run(b)), append(texts, text.run(b))
	}
	b.ReportMetric(median(pages).seconds*1000, "html-ms")
	b.ReportMetric(median(texts).seconds*1000, "text-ms")
	b.ReportMetric(median(pages).seconds/median(texts).seconds, "html/text")
}
