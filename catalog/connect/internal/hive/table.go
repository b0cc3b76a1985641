package hive

import (
	"cmp"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/icebergrest"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/sparkmeta"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/syntax"
	"sqlpath.example/sqlpath.git/path"
)

const (
	viewType    = "VIRTUAL_VIEW"
	providerKey = "spark.sql.sources.provider"
	schemaKey   = "spark.sql.sources.schema"
)

func (t *table) kind() catalog.Kind {
	if t.Type == viewType {
		return catalog.View
	}
	return catalog.Table
}

// isIceberg is true of Iceberg's tables and of its views.
func (t *table) isIceberg() bool {
	return strings.HasPrefix(strings.ToLower(t.Parameters["table_type"]), "iceberg")
}

func (t *table) provider() string {
	provider := strings.ToLower(t.Parameters[providerKey])
	switch {
	case t.isIceberg():
		return "iceberg"
	case provider == "org.apache.hudi" || provider == "" && strings.HasPrefix(t.InputFormat, "org.apache.hudi."):
		return "hudi"
	case provider == "" && strings.HasPrefix(t.Parameters["storage_handler"], "io.delta."):
		return "delta"
	}
	return cmp.Or(provider, "hive")
}

func (t *table) object() (*catalog.Object, error) {
	object := &catalog.Object{Kind: t.kind(), Name: path.Name{t.Database, t.Name}, Properties: t.properties()}
	if object.Kind == catalog.Table {
		object.Provider = t.provider()
	}
	if t.isIceberg() {
		return object, t.fillIceberg(object)
	}
	written, err := t.sparkColumns()
	if err != nil {
		return nil, err
	}
	if object.Kind == catalog.View {
		return object, t.fillView(object, written)
	}
	return object, t.fillTable(object, written)
}

// fillIceberg gives a view no body: its context is in a metadata file, which sqlpath does not read.
func (t *table) fillIceberg(object *catalog.Object) (err error) {
	if schema := t.Parameters["current-schema"]; schema != "" {
		object.Columns, err = icebergrest.Columns(schema)
		return err
	}
	// Iceberg leaves out a long schema, but rewrites Hive's columns at each commit.
	object.Columns = t.hiveColumns()
	return nil
}

func (t *table) fillView(object *catalog.Object, written []catalog.Column) (err error) {
	if t.Parameters.Bool("presto_view") {
		return nil // its text is Trino's, and its one column a dummy
	}
	if object.Columns = written; written == nil {
		object.Columns = t.hiveColumns()
	}
	// Spark parses the text of Hive's own views, too.
	if sql := cmp.Or(t.ExpandedText, t.OriginalText); sql != "" {
		object.Body, err = sparkmeta.ViewBody(sql, t.Parameters)
	}
	return err
}

func (t *table) fillTable(object *catalog.Object, written []catalog.Column) error {
	partitions, err := sparkmeta.Numbered(t.Parameters, schemaKey+".numPartCols", schemaKey+".partCol.")
	if err != nil {
		return err
	}
	written = partitionsLast(written, partitions)
	switch {
	case object.Provider == "delta":
		// The truth is in the log. Delta keeps a copy here only if it also notes the copy's version.
		if t.Parameters["delta.lastUpdateVersion"] != "" {
			object.Columns = written
		}
	case t.Parameters[providerKey] != "":
		object.Columns, object.PartitionColumns = written, partitions
	case t.hasSerdeSchema():
		object.PartitionColumns = namesOf(parsed(t.PartitionKeys))
	default:
		object.Columns, object.PartitionColumns = t.hiveColumns(), namesOf(parsed(t.PartitionKeys))
		// Spark's copy has the names' case, but Hive does not update it when it alters the table.
		if written != nil && (object.Columns == nil || slices.EqualFunc(written, object.Columns, isSameColumn)) {
			object.Columns, object.PartitionColumns = written, partitions
		}
	}
	return nil
}

// hasSerdeSchema reports whether the columns are defined elsewhere, and the metastore's are at best an old copy.
func (t *table) hasSerdeSchema() bool {
	keys := []string{"avro.schema.url", "avro.schema.literal", "serialization.class"}
	return t.Parameters.First(keys...) != "" || t.SerdeParameters.First(keys...) != ""
}

// sparkColumns returns the schema that Spark stored, or nil.
func (t *table) sparkColumns() ([]catalog.Column, error) {
	schema := t.Parameters[schemaKey]
	if schema == "" {
		parts, err := sparkmeta.Numbered(t.Parameters, schemaKey+".numParts", schemaKey+".part.")
		if len(parts) == 0 {
			return nil, err
		}
		schema = strings.Join(parts, "")
	}
	return sparkmeta.Columns(schema)
}

// hiveColumns returns nil for the placeholder that stands for a schema which Hive cannot hold.
func (t *table) hiveColumns() []catalog.Column {
	if len(t.Columns) == 0 || slices.Equal(t.Columns, []column{{"col", "array<string>"}}) {
		return nil
	}
	return parsed(slices.Concat(t.Columns, t.PartitionKeys))
}

func parsed(stored []column) (columns []catalog.Column) {
	for _, c := range stored {
		typ, _ := syntax.Type(c.Type) // nil for what Spark lacks, such as a uniontype
		columns = append(columns, catalog.Column{Name: c.Name, Type: typ})
	}
	return columns
}

func isSameColumn(spark, hive catalog.Column) bool {
	return strings.EqualFold(spark.Name, hive.Name) && (hive.Type == nil || strings.EqualFold(spark.Type.String(), hive.Type.String()))
}

func namesOf(columns []catalog.Column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

func partitionsLast(columns []catalog.Column, partitions []string) []catalog.Column {
	slices.SortStableFunc(columns, func(a, b catalog.Column) int {
		return cmp.Compare(slices.Index(partitions, a.Name), slices.Index(partitions, b.Name))
	})
	return columns
}

// bookkeeping is what Spark does not list, and what changes with every write to the table.
var bookkeeping = [...]string{
	"comment", "EXTERNAL", "COLUMN_STATS_ACCURATE", "numFiles", "numFilesErasureCoded", "numPartitions", "numRows", "rawDataSize",
	"totalSize", "transient_lastDdlTime", "last_commit_time_sync", "last_commit_completion_time_sync",
	"table_type", "metadata_location", "previous_metadata_location", "uuid", "snapshot-count",
	"delta.lastUpdateVersion", "delta.lastCommitTimestamp",
}

func (t *table) properties() map[string]string {
	var listed map[string]string
	for key, value := range secret.Without(t.Parameters) {
		isIcebergs := t.isIceberg() && (strings.HasPrefix(key, "current-") || strings.HasPrefix(key, "default-"))
		if isIcebergs || strings.HasPrefix(key, "spark.sql.") || strings.HasPrefix(key, "view.") || slices.Contains(bookkeeping[:], key) {
			continue
		}
		if listed == nil {
			listed = map[string]string{}
		}
		listed[key] = value
	}
	return listed
}
