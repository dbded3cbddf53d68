package driver

import (
	"sync"

	"github.com/opvet/opvet/analyzers"
)

// checkAll checks the programs, or else the other packages. They start in the order of the graph,
// so none waits for one that has no slot.
func (r *run) checkAll(programs bool) {
	var running sync.WaitGroup
	slots := make(chan struct{}, cap(r.workers))
	for _, n := range r.nodes {
		switch {
		case !n.whole || (n.Name == "main") != programs:
		case r.packages[n.index].kept:
			r.restore(n)
			n.analysed = true
			r.progress()
			close(n.checked)
		default:
			<-n.linked
			slots <- struct{}{}
			running.Go(func() {
				r.check(n)
				<-slots
			})
		}
	}
	running.Wait()
}

// check evaluates and judges a linked package. Evaluation needs nothing of the imports' checks, so
// it overlaps with them, and only judging waits for their facts.
func (r *run) check(n *node) {
	defer close(n.checked)
	if !n.sound || r.cancelled() != nil {
		return
	}
	defer n.recoverPanic(&n.checkErrs)
	ready := true
	facts := sync.OnceValue(func() (facts []*analyzers.Fact) {
		for _, imp := range n.imports {
			if imp.whole {
				<-imp.checked
				ready = ready && imp.analysed
				if fact := r.packages[imp.index].Fact; fact != nil {
					facts = append(facts, fact)
				}
			}
		}
		return facts
	})
	if p := &r.packages[n.index]; n.wanted() {
		if p.prose = p.program.Prose; r.builtOn == nil {
			p.delegates = r.delegates(p.program.Unit)
		}
		if !r.reuseOutcome(p, facts) {
			p.program.Delegates = p.delegates
			p.evaluated = r.evaluate(p.program, facts, r.settings[n.index])
		}
		p.facts = facts()
	}
	facts()
	n.analysed = ready
	r.progress()
}

func (r *run) progress() {
	if r.Progress != nil {
		r.Progress(int(r.done.Add(1)), r.total)
	}
}
