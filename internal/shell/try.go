package shell

import "context"

const tryName = `\try`

func (c *call) try(context.Context) error { return nil }
