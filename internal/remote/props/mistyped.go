package props

import "errors"

// ErrMistypedClass says that a catalog's class is a slip away from a known one, or is no type and has no package.
var ErrMistypedClass = errors.New("the class is mistyped")
