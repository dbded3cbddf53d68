// Package op declares an operation once, for both an MCP server and a command line.
//
// An operation ([New]) owns its execution, its result, its domain errors and the rendering of its result.
// Package opmcp serves it as a tool. A projection ([CLI]) says how it is spelled as a command, and package
// opcobra mounts that. Any other surface is built on [Op.Spec], [Op.Schemas] and [Op.CallJSON].
// This package links neither cobra nor the MCP SDK, and nothing in a projection changes the tool.
//
// # Schemas
//
// The schemas of the input and the result are inferred from their types, whose fields are those that encoding/json
// uses. A field is required unless it has omitempty or omitzero, and its jsonschema tag is its description.
// The input must be an object, and so must the result of an operation that is served over MCP.
// An input type of any takes every object, and a result type of any declares no result.
//
// These types mean the same on every surface:
//
//	time.Duration              a string such as 90s or 1h30m
//	time.Time                  a string in RFC 3339, or a date, which is midnight in UTC
//	encoding.TextUnmarshaler   the string that it reads; in a result, the one that MarshalText writes
//	a type with Enum() []T     one of the values that the method lists
//	json.Number, big.Int       a number of any precision
//	any, json.RawMessage       any value
//
// These tags add keywords, at any depth:
//
//	enum:"a,b"               strings, numbers and booleans; null is added when the schema allows null
//	minimum:"1"              numbers and durations; also maximum, exclusiveMinimum and exclusiveMaximum
//	minLength:"1"            strings; also maxLength
//	pattern:"^t\\d+$"        strings, in the syntax of package regexp
//	format:"email"           strings, numbers and booleans; it describes, and is not checked
//	minItems:"1"             arrays, which then cannot be null; also maxItems and uniqueItems:"true"
//	default:"20"             a string as it stands, an array as a,b or as JSON, all else as JSON
//
// On a slice or a map, the tags of the first five rows go on its items. Space around the members of a list is dropped.
// For any other keyword, patch the input's schema in [Spec.InputSchema].
//
// Every request gets the defaults of its absent keys and is then validated, as is every result. A nil slice or
// map in a result becomes an empty one. Values that nest deeper than 64 levels are refused.
//
// # Secrets
//
// A field with format:"password" is a secret. Its value and its default never appear in an error, in an
// emitted line, in the message of a panic, in help or in a published schema.
package op
