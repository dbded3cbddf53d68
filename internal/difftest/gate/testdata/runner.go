//go:build runner

// This main runs the command lines on stdin, each against a new copy of its tree, and prints what each did.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strconv"
)

func main() {
	var lines [][]string
	if err := json.NewDecoder(os.Stdin).Decode(&lines); err != nil {
		log.Fatal(err)
	}
	trees, outcomes := eachTree(), []string{}
	for _, line := range lines {
		i, _ := strconv.Atoi(line[0][1:])
		if outcome = ""; runOne(trees[i](), line) != nil {
			outcome = ""
		}
		outcomes = append(outcomes, outcome)
	}
	if err := json.NewEncoder(os.Stdout).Encode(outcomes); err != nil {
		log.Fatal(err)
	}
}
