package lower

import (
	"go/types"

	"github.com/opvet/opvet/internal/engine/library"
)

// aliasedTypes maps the types behind the aliases of encoding/json to the aliases' names. With JSON v2,
// which Go 1.27 turns on, these are declared in other packages; without it, in encoding/json itself.
// Giving them one name makes findings and manifests the same under every toolchain.
var aliasedTypes = map[string]string{
	"encoding/json/jsontext.Value": rawMessage,
	"encoding/json/v2.Marshaler":   "encoding/json.Marshaler",
	"encoding/json/v2.Unmarshaler": "encoding/json.Unmarshaler",
}

const rawMessage = "encoding/json.RawMessage"

// pathOf returns the import path under which an object is modelled. A fork's has that of its library,
// and what has nothing to do with the surface has none.
func (p *pkg) pathOf(obj types.Object) string {
	path := p.Forks.Origin(obj.Pkg().Path())
	if path != library.HashiCorp {
		return path
	}
	if named := receiver(obj); named != nil {
		obj = named.Obj()
	}
	if library.Incidental(path, obj.Name()) {
		return ""
	}
	return path
}

// qualifiedName returns "import/path.Name" for an object that belongs to a package. A fork's is named as its library's, so no later stage tells them apart.
func (p *pkg) qualifiedName(obj types.Object) string {
	name := p.Forks.Origin(obj.Pkg().Path()) + "." + obj.Name()
	if alias, ok := aliasedTypes[name]; ok {
		return alias
	}
	return name
}
