package library

// YAMLStyle is how a package decodes YAML.
type YAMLStyle uint8

// The styles.
const (
	// YAML12 reads yaml tags, and takes yes and no for strings.
	YAML12 YAMLStyle = iota + 1
	// YAML11 reads yaml tags, takes yes and no for bools, and gives maps with keys of any type.
	YAML11
	// YAMLAsJSON turns YAML 1.1 into JSON, and hands that to encoding/json.
	YAMLAsJSON
)

// YAML lists the packages whose decoding is modelled.
var YAML = map[string]YAMLStyle{
	"gopkg.in/yaml.v3": YAML12, "go.yaml.in/yaml/v3": YAML12, "go.yaml.in/yaml/v4": YAML12,
	"gopkg.in/yaml.v2": YAML11, "go.yaml.in/yaml/v2": YAML11,
	"sigs.k8s.io/yaml": YAMLAsJSON, "github.com/ghodss/yaml": YAMLAsJSON,
}
