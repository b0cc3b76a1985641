// Command sqlpath tells which object a name in Spark SQL means, and why.
package main

import (
	"os"

	"sqlpath.example/sqlpath.git/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
