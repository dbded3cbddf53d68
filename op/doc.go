// Package op declares an operation once, for both an MCP server and a command line.
//
// An operation ([New]) owns its execution, its result, its domain errors and the rendering of its result.
// Package opmcp serves it as a tool. A projection ([CLI]) says how it is spelled as a command, and package
// opcobra mounts that. This package links neither cobra nor the MCP SDK, and nothing in a projection changes the tool.
//
// # Schemas
//
// The input schema is made in three steps, and the result schema in the first two:
//
//  1. [jsonschema.ForType], of the version that the program is built with and with no options, infers it
//     from the type, after removing the pointers around the whole of it. The json and jsonschema tags
//     give a property its name, whether it is required, and its description.
//  2. Each struct field that became a property, at any depth, adds the keywords of its tags below.
//     They replace inferred ones of the same name.
//  3. [Spec.InputSchema] patches it.
//
// There are two special cases. An input type of any is {"type":"object"}, and a result type of any has no schema.
// The input must be an object, and so must the result of an operation that is served over MCP.
//
//	enum:"a,b"               strings, numbers and booleans; null is added when the schema allows null
//	minimum:"1"              numbers; also maximum, exclusiveMinimum and exclusiveMaximum
//	minLength:"1"            strings; also maxLength
//	pattern:"^t\\d+$"        strings, in the syntax of package regexp
//	format:"date-time"       strings, numbers and booleans; it describes, and is not checked
//	minItems:"1"             arrays, which then cannot be null; also maxItems and uniqueItems:"true"
//	default:"20"             a string as it stands, an array as a,b or as JSON, all else as JSON
//
// On an array, the tags of the first five rows go on its items. Space around the members of a list is dropped.
//
// Every request gets the defaults of its absent keys and is then validated, as is every result. A nil slice or
// map in a result becomes an empty one where the schema does not allow null. Values that nest deeper than
// 64 levels are refused.
package op
