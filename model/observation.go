package model

// Observation is something that a library does with a tool's types or schemas which the source does not
// make plain, such as a tag that its reflector ignores. Adapters only record it; rules say whether it is a fault.
type Observation struct {
	Kind ObservationKind
	Place
	// Other is the earlier of two things that meet.
	Other Loc
	// Tool is set where the observation is about a tool as a whole.
	Tool *Tool
	// Field is the Go name of the struct field in question, and Key its name in JSON. Both may be empty.
	Field, Key string
	// Type spells the Go type in question, and SchemaType is the JSON type that its schema has.
	Type, SchemaType string
	// Detail is explained at each kind that has one.
	Detail string
	// Effect says what happens at run time, where that depends on the library or on the call.
	Effect string
}

// ObservationKind says what was observed.
type ObservationKind uint8

// What a reflector makes of Go types.
const (
	// RecursiveType is a type that contains itself, where the reflector cannot refer back to it.
	RecursiveType ObservationKind = iota
	// UnsupportedType is a type for which the reflector has no schema.
	UnsupportedType
	// OtherEncoding is a type whose JSON form, which Detail describes, is not that of its schema.
	OtherEncoding
	// QuotedField is a field with the ",string" option, which the reflector overlooks.
	QuotedField
	// NestedEmbedding is an embedded struct that JSON nests under Key, and the schema flattens.
	NestedEmbedding
	// SkippedEmbedding is an embedded struct that JSON leaves out, and whose fields the schema requires.
	SkippedEmbedding
	// ScalarEmbedding is an embedded type whose schema is no object, which the reflector refuses.
	ScalarEmbedding
	// UnlistedEmbedding is an embedded type that is no struct. JSON has it under Key, and the schema does not.
	UnlistedEmbedding
	// NonObjectType is the Go type of the input or the output, as Detail says, where the library wants an object.
	NonObjectType
	// SharedKeyField is a field that has the same JSON name as the field called Detail.
	SharedKeyField
)

// What a reflector makes of struct tags.
const (
	// EmptyTag is a jsonschema tag with no text.
	EmptyTag ObservationKind = iota + SharedKeyField + 1
	// OptionAsDescription is a jsonschema tag that begins with the option Detail, where the reflector wants a description.
	OptionAsDescription
	// DisablingOption is the text Detail in a jsonschema tag, whose equals sign turns off the enum options of all fields.
	DisablingOption
	// RequiredAsDescription is the word "required" in the tag of an optional field, which becomes its description.
	RequiredAsDescription
	// IgnoredDescription is a description in the tag called Detail, which the reflector does not read.
	IgnoredDescription
	// IgnoredOption is the option Detail of a jsonschema tag, which has no effect.
	IgnoredOption
	// CutDescription is a description that ends at a comma. Detail is the text that is dropped.
	CutDescription
)

// What happens to the schemas that a program builds.
const (
	// RedeclaredProperty is the property Key, declared a second time. SchemaType and Detail are its new and its old type.
	RedeclaredProperty ObservationKind = iota + CutDescription + 1
	// RepeatedKey is JSON text that has one key twice, and MalformedText is text that is no JSON. Detail is the parser's message.
	RepeatedKey
	MalformedText
	// SharedSchema is one *jsonschema.Schema in two places of a schema that the library resolves.
	SharedSchema
	// TwoTypes is a *jsonschema.Schema that has both Type and Types.
	TwoTypes
	// UnsupportedDialect is the $schema Detail, which the validator that the library uses does not know.
	UnsupportedDialect
	// MissingSchema is a tool that is registered without an input schema.
	MissingSchema
	// TwoSchemas is a tool that has both the field called Detail and its raw counterpart.
	TwoSchemas
	// NonObjectSchema is the schema of the input or the output, as Detail says, where the library wants an object.
	NonObjectSchema
)
