package model

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// These are the types of the engine that a rule meets in the model.
type (
	// Guard is the condition under which something happens. Model.Logic combines and compares guards.
	Guard = logic.Guard
	// Moment is a point of the evaluation. Its field When is the guard under which that point is reached.
	Moment = logic.Moment
	// Loc is a position in the source. The zero Loc is nowhere.
	Loc = ir.Loc
	// JSON is a JSON value of which parts may be unknown. The methods that read it accept nil.
	JSON = jsonv.Node
)

// The guards that depend on nothing.
const (
	Always = logic.True
	Never  = logic.False
)
