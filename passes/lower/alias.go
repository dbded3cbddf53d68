package lower

import "go/types"

// aliasedTypes maps the types behind the aliases of encoding/json to the aliases' names. With JSON v2,
// which Go 1.27 turns on, these are declared in other packages; without it, in encoding/json itself.
// Giving them one name makes findings and manifests the same under every toolchain.
var aliasedTypes = map[string]string{
	"encoding/json/jsontext.Value": rawMessage,
	"encoding/json/v2.Marshaler":   "encoding/json.Marshaler",
	"encoding/json/v2.Unmarshaler": "encoding/json.Unmarshaler",
}

const rawMessage = "encoding/json.RawMessage"

// pathOf returns the import path of an object's package. A fork has that of its library, so no later stage tells them apart.
func (p *pkg) pathOf(obj types.Object) string { return p.Forks.Origin(obj.Pkg().Path()) }

// qualifiedName returns "import/path.Name" for an object that belongs to a package.
func (p *pkg) qualifiedName(obj types.Object) string {
	name := p.pathOf(obj) + "." + obj.Name()
	if alias, ok := aliasedTypes[name]; ok {
		return alias
	}
	return name
}
