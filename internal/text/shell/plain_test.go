package shell

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestPlainCallsAgreeWithTheParser(t *testing.T) {
	pieces := strings.Split("app,app ,  , ,--x=1,-I,a.b/c,:,A=1,sudo ,xargs ,time ,if ,elif ,then ,export ,let ,coproc ,grep ,cd ,$,'", ",")
	random, plainOnes := rand.New(rand.NewPCG(1, 0)), 0
	for range 20000 {
		var line string
		for range 1 + random.IntN(5) {
			line += pieces[random.IntN(len(pieces))]
		}
		if got, plain := plainCall(line, 7); plain {
			plainOnes++
			file, err := parse(line)
			if err != nil || !reflect.DeepEqual(got, callsOf(file, 7)) {
				t.Fatalf("%q gives %+v, and the parser %v", line, got, err)
			}
		}
	}
	if plainOnes < 5000 {
		t.Errorf("only %d lines are plain", plainOnes)
	}
}
