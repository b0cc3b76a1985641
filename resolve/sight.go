package resolve

import "sqlpath.example/sqlpath.git/resolve/internal/model"

// Cursor makes a plain word stand for a place that is being typed at. A name that
// ends with it is not looked up, and the Result's Sight tells what could stand there.
func Cursor(word string) ResolveOption { return func(c *call) { c.Cursor = word } }

// Sight is what could stand at a [Cursor]: the Kind and Role of a name there, whether it IsExpression,
// its Qualifier, and the Names in scope that no catalog lists.
type Sight = model.Sight

// Visible is a Name that is in scope, and its Kind.
type Visible = model.Visible
