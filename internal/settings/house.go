package settings

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"github.com/opvet/opvet/internal/spelling"
)

// Styles are those that the rule name-style asks of each kind of name. An empty one stands for the default.
type Styles struct {
	Tools     spelling.Style `yaml:"tools"`
	Arguments spelling.Style `yaml:"arguments"`
	Prompts   spelling.Style `yaml:"prompts"`
	Commands  spelling.Style `yaml:"commands"`
	Flags     spelling.Style `yaml:"flags"`
}

// OrDefault fills in the styles that are not set. Arguments and prompts have no style that most programs share.
func (s Styles) OrDefault() Styles {
	return Styles{
		Tools: cmp.Or(s.Tools, spelling.Snake), Arguments: cmp.Or(s.Arguments, spelling.Any), Prompts: cmp.Or(s.Prompts, spelling.Any),
		Commands: cmp.Or(s.Commands, spelling.Kebab), Flags: cmp.Or(s.Flags, spelling.Kebab),
	}
}

// Tokens are the budgets of the rule token-budget. Zero stands for the default.
type Tokens struct {
	Tool   Budget `yaml:"tool"`
	Server Budget `yaml:"server"`
}

// Budget is a number of tokens.
type Budget int

// OrDefault fills in the budgets that are not set.
func (t Tokens) OrDefault() Tokens { return Tokens{cmp.Or(t.Tool, 1000), cmp.Or(t.Server, 20_000)} }

func (s *Settings) checkStyle(node *yaml.Node, key string) error {
	if !spelling.Style(node.Value).Valid() {
		return s.errorAt(node.Line, "the style of %s must be %s, %s, %s or %s", key, spelling.Snake, spelling.Kebab, spelling.Camel, spelling.Any)
	}
	return nil
}

func (s *Settings) checkBudget(node *yaml.Node, key string) error {
	if n := 0; node.Decode(&n) != nil || n <= 0 {
		return s.errorAt(node.Line, "the tokens of a %s must be a number above 0", key)
	}
	return nil
}
