package adapter

import (
	"go/token"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// parseYAML returns the first document of a text. What has no plain JSON form is unknown.
func (e *Env) parseYAML(text *eval.Const, style library.YAMLStyle) *jsonv.Node {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text.Text), &doc) != nil || len(doc.Content) == 0 {
		return new(jsonv.Node)
	}
	count := 0
	var convert func(y *yaml.Node, depth int) *jsonv.Node
	convert = func(y *yaml.Node, depth int) *jsonv.Node {
		n := new(jsonv.Node)
		switch count++; {
		case count > limit.Size.Value || depth > limit.Depth.Value: // aliases multiply
		case y.Kind == yaml.AliasNode:
			return convert(y.Alias, depth+1)
		case y.Kind == yaml.ScalarNode:
			n = scalar(y, style)
		case y.Kind == yaml.SequenceNode:
			n.Kind = jsonv.Array
			for _, item := range y.Content {
				n.Items = append(n.Items, convert(item, depth+1))
			}
		case y.Kind == yaml.MappingNode:
			n.Kind = jsonv.Object
			var merged []*jsonv.Node
			for pair := range slices.Chunk(y.Content, 2) {
				switch key, value := pair[0], convert(pair[1], depth+1); {
				case key.ShortTag() == "!!merge" && value.Is(jsonv.Array):
					merged = append(merged, value.Items...)
				case key.ShortTag() == "!!merge":
					merged = append(merged, value)
				case !scalar(key, style).Is(jsonv.String) || n.Member(key.Value) != nil:
					return new(jsonv.Node)
				default:
					n.Members = append(n.Members, jsonv.Member{Key: key.Value, Value: value})
				}
			}
			for _, other := range merged {
				n.Open = n.Open || other.Open || !other.Is(jsonv.Object)
				n.Members = append(n.Members, slices.DeleteFunc(slices.Clone(other.Members), func(m jsonv.Member) bool { return n.Member(m.Key) != nil })...)
			}
		}
		return e.Locate(n, within(text, y.Line, y.Column))
	}
	return convert(doc.Content[0], 0)
}

func scalar(y *yaml.Node, style library.YAMLStyle) *jsonv.Node {
	switch tag := y.ShortTag(); {
	case y.Kind != yaml.ScalarNode:
	case tag == "!!null":
		return &jsonv.Node{Kind: jsonv.Null}
	case tag == "!!str":
		if style == library.YAML12 || y.Style != 0 || !slices.Contains([]string{"y", "yes", "on", "n", "no", "off"}, strings.ToLower(y.Value)) {
			return jsonv.NewString(y.Value)
		}
	case tag == "!!bool" || tag == "!!int" || tag == "!!float":
		if n, err := jsonv.Parse([]byte(y.Value)); err == nil && !n.Is(jsonv.String) {
			return n
		}
	}
	return new(jsonv.Node)
}

// yamlFields lists the fields of the struct t that the YAML packages fill, and reports whether that is all of them.
func (e *Env) yamlFields(t *ir.Type, path []string) (fields []Field, complete bool) {
	shape, _ := e.Shape(t)
	if complete = shape != nil && len(path) < limit.Wrapping.Value; !complete {
		return nil, false
	}
	for _, sf := range shape.Fields {
		f := Field{StructField: sf, Path: append(slices.Clip(path), sf.Name)}
		key, options, _ := strings.Cut(sf.Tag.Get("yaml"), ",")
		switch inline := slices.Contains(strings.Split(options, ","), "inline"); {
		case key == "-" || !sf.Embedded && !token.IsExported(sf.Name):
		case inline && sf.Type.Kind == reflect.Struct:
			inner, all := e.yamlFields(sf.Type, f.Path)
			fields, complete = append(fields, inner...), complete && all
		case inline:
			complete = false
		default:
			if f.Key = key; key == "" {
				f.Key = strings.ToLower(sf.Name)
			}
			fields = append(fields, f)
		}
	}
	return fields, complete
}
