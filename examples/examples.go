// Package examples holds the files that the manual's examples read.
package examples

import _ "embed" // for the directive below

// Warehouse is the DDL of a small warehouse. The shell's \demo loads it.
//
//go:embed warehouse.sql
var Warehouse string
