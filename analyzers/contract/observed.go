package contract

import (
	"fmt"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/model"
)

// reportObserved reports each observation for which judge has a message. other says what its second place is, if it has one.
func reportObserved(p *check.Pass, judge func(model.Observation) (message, other string)) {
	for _, o := range p.Observations {
		if message, other := judge(o); message != "" {
			p.Report(check.Report{
				Message: message,
				Parties: []check.Party{{Role: "written here", Place: o.Place}},
				Context: []check.Party{{Role: other, Place: model.Place{At: o.Other}}},
			})
		}
	}
}

// typeFault judges what a reflector makes of a Go type.
func typeFault(o model.Observation) (message, other string) {
	subject := "the contract"
	switch {
	case o.Tool != nil:
		subject = o.Tool.Label()
	case o.Field != "":
		subject = "field " + o.Field
	}
	switch o.Kind {
	case model.RecursiveType:
		message = fmt.Sprintf("%s makes type %s contain itself, which the reflector refuses; %s", subject, o.Type, o.Effect)
	case model.UnsupportedType:
		message = fmt.Sprintf("%s has the type %s, for which the reflector has no schema; %s", subject, o.Type, o.Effect)
	case model.OtherEncoding:
		message = fmt.Sprintf("%s has the type %s, which is %s in JSON, but its schema says %s; validation refuses it", subject, o.Type, o.Detail, o.SchemaType)
	case model.QuotedField:
		message = fmt.Sprintf(`%s is a string in JSON because of its ",string" option, but its schema says %s; no value passes both`, subject, o.SchemaType)
	case model.NestedEmbedding:
		message = fmt.Sprintf("embedded %s is nested under %q in JSON, but its schema is flattened; the nested form is refused and the flat form is lost", subject, o.Key)
	case model.SkippedEmbedding:
		message = fmt.Sprintf("embedded %s is left out of JSON, but the schema requires its fields", subject)
	case model.ScalarEmbedding:
		message = fmt.Sprintf("embedded %s has the type %s, whose schema is not an object, which the reflector refuses; %s", subject, o.Type, o.Effect)
	case model.UnlistedEmbedding:
		message = fmt.Sprintf("embedded %s is the property %q in JSON, but the schema leaves it out and allows no other; validation refuses it", subject, o.Key)
	case model.NonObjectType:
		message = fmt.Sprintf("%s has the %s type %s, whose schema is not an object; %s", subject, o.Detail, o.Type, o.Effect)
		if o.Tool == nil && o.Detail == "output" {
			message = fmt.Sprintf("the %s type %s is no object, but its schema is published as one; %s", o.Detail, o.Type, o.Effect)
		}
	}
	return message, ""
}

// tagFault judges what a reflector makes of a struct tag.
func tagFault(o model.Observation) (message, other string) {
	switch o.Kind {
	case model.EmptyTag:
		message = fmt.Sprintf("field %s has an empty jsonschema tag, which the reflector refuses; %s", o.Field, o.Effect)
	case model.OptionAsDescription:
		message = fmt.Sprintf("the jsonschema tag of field %s is a description to this reflector, which refuses one that begins with %q; %s", o.Field, o.Detail, o.Effect)
	case model.DisablingOption:
		message = fmt.Sprintf("the equals sign in %q, in the jsonschema tag of field %s, turns off the enum= options of other fields, which the reflector then refuses; %s", o.Detail, o.Field, o.Effect)
	case model.RequiredAsDescription:
		message = fmt.Sprintf(`"required" in the jsonschema tag of field %s only becomes its description, and %q stays optional; drop omitempty instead`, o.Field, o.Key)
	case model.IgnoredDescription:
		message = fmt.Sprintf("this reflector ignores the %s tag of field %s, so %q has no description; put it in the jsonschema tag", o.Detail, o.Field, o.Key)
	case model.CutDescription:
		message = fmt.Sprintf(`the description of field %s ends at a comma, and the reflector drops %q; write the comma as \\,`, o.Field, o.Detail)
	case model.IgnoredOption:
		message = fmt.Sprintf("the reflector ignores %q in the jsonschema tag of field %s", o.Detail, o.Field)
		switch hasValue := strings.Contains(o.Detail, "="); {
		case !hasValue && strings.Contains(strings.TrimSpace(o.Detail), " "):
			message += "; a description needs description= before it"
		case hasValue && o.SchemaType != "":
			message += ", whose type is " + o.SchemaType
		}
	}
	return message, ""
}

// keyFault judges two fields or properties that have one name.
func keyFault(o model.Observation) (message, other string) {
	switch o.Kind {
	case model.SharedKeyField:
		return fmt.Sprintf("fields %s and %s share the JSON name %q; the schema has one property for both, and at most one is filled", o.Detail, o.Field, o.Key), "the other field"
	case model.RepeatedKey:
		return "the schema has a " + strings.TrimSuffix(o.Detail, ".") + "; only the last one counts", "the text starts here"
	case model.RedeclaredProperty:
		// A tool may refine a property that a helper has declared for it, as long as the type stays.
		if o.Other.Decl == o.Site().Decl || o.SchemaType != o.Detail {
			return fmt.Sprintf("property %q is declared twice; the second replaces the first", o.Key), "first declared here"
		}
	}
	return "", ""
}

// schemaFault judges a schema that the library cannot take.
func schemaFault(o model.Observation) (message, other string) {
	switch o.Kind {
	case model.MalformedText:
		return "the schema is not valid JSON: " + o.Detail + "; the server cannot list its tools", "the text starts here"
	case model.SharedSchema:
		return "one *jsonschema.Schema is used in two places, and a schema must be a tree; AddTool panics (use CloneSchemas)", "first used here"
	case model.TwoTypes:
		return "a *jsonschema.Schema has both Type and Types, so it can be neither resolved nor listed; clear one of them", "the other is set here"
	case model.UnsupportedDialect:
		message = fmt.Sprintf("%s has a schema whose $schema is %q, which the validator does not know by that spelling; AddTool panics", o.Tool.Label(), o.Detail)
	case model.MissingSchema:
		message = o.Tool.Label() + " has no input schema, and the method AddTool infers none; it panics"
	case model.TwoSchemas:
		message = fmt.Sprintf("%s has both %s and Raw%[2]s; the server cannot list its tools", o.Tool.Label(), o.Detail)
	case model.NonObjectSchema:
		message = fmt.Sprintf(`%s has an %s schema whose type is not "object"; %s`, o.Tool.Label(), o.Detail, o.Effect)
	}
	return message, ""
}
