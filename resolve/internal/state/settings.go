package state

import (
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/path"
)

// The keys that other packages name.
const (
	PathEnabledKey   = "spark.sql.path.enabled"
	DefaultPathKey   = "spark.sql.defaultPath"
	CaseSensitiveKey = "spark.sql.caseSensitive"
	CTEPolicyKey     = "spark.sql.legacy.ctePrecedencePolicy"
	CatalogPrefix    = "spark.sql.catalog."
)

// Settings are the Spark settings that decide what a name means (rules C1 to C8).
type Settings struct {
	PathEnabled     bool
	DefaultPath     string
	SessionOrder    path.SessionOrder
	PersistentFirst bool
	CaseSensitive   bool

	DefaultCatalog, DefaultDatabase, GlobalTemp, DefaultSource string

	Syntax       syntax.Options
	CTEPolicy    string
	MaxViewDepth int

	Substitute, RunOnFiles, DropTableOnView, NullDefaults                         bool
	PlainBetween, StarInCount, ParamsBeatFunctions, HavingAsWhere, RegexColumns   bool
	GroupByAliases, GroupByOrdinal, OrderByOrdinal, LateralAliases, ViewsRetained bool
}

// reader gives typed settings from any source of text.
type reader func(key string) (string, bool)

func (r reader) text(key, otherwise string) string {
	if value, ok := r(key); ok {
		return value
	}
	return otherwise
}

func (r reader) flag(key string, otherwise bool) bool {
	if value, ok := r(key); ok {
		return strings.EqualFold(strings.TrimSpace(value), "true")
	}
	return otherwise
}

// readCaptured reads the settings that a view or function keeps from its creation.
func (s *State) readCaptured(c *Settings, r reader) {
	ansi := r.flag("spark.sql.ansi.enabled", true)
	c.Syntax = syntax.Options{
		Databricks:              s.Databricks,
		MaxNesting:              s.Limits.Nesting,
		EnforceReserved:         r.flag("spark.sql.ansi.enforceReservedKeywords", false) && ansi,
		DoubleQuotedIdentifiers: r.flag("spark.sql.ansi.doubleQuotedIdentifiers", false) && ansi,
		BangIsNot:               r.flag("spark.sql.legacy.bangEqualsNot", false),
		LegacyIdentifierClause:  r.flag("spark.sql.legacy.identifierClause", false),
	}
	c.PathEnabled = r.flag(PathEnabledKey, false)
	c.PersistentFirst = r.flag("spark.sql.legacy.persistentCatalogFirst", false)
	c.CaseSensitive = r.flag(CaseSensitiveKey, false)
	c.CTEPolicy = strings.ToUpper(r.text(CTEPolicyKey, "CORRECTED"))
	c.RunOnFiles = r.flag("spark.sql.runSQLOnFiles", true)
	c.PlainBetween = r.flag("spark.sql.legacy.duplicateBetweenInput", false)
	c.StarInCount = r.flag("spark.sql.legacy.allowStarWithSingleTableIdentifierInCount", false)
	c.ParamsBeatFunctions = r.flag("spark.sql.legacy.allowUdfParameterToShadowParameterlessFunction", false)
	c.HavingAsWhere = r.flag("spark.sql.legacy.parser.havingWithoutGroupByAsWhere", false)
	c.RegexColumns = r.flag("spark.sql.parser.quotedRegexColumnNames", false)
	c.GroupByAliases = r.flag("spark.sql.groupByAliases", true)
	c.GroupByOrdinal = r.flag("spark.sql.groupByOrdinal", true)
	c.OrderByOrdinal = r.flag("spark.sql.orderByOrdinal", true)
	c.LateralAliases = r.flag("spark.sql.lateralColumnAlias.enableImplicitResolution", true)
}

// refresh derives the settings from the configuration.
func (s *State) refresh() {
	r := reader(s.conf.Get)
	order, source := "second", "parquet"
	if s.Databricks {
		order, source = "first", "delta"
	}
	c := &Settings{
		DefaultPath:     r.text(DefaultPathKey, ""),
		DefaultCatalog:  r.text("spark.sql.defaultCatalog", SessionCatalog),
		DefaultDatabase: r.text("spark.sql.catalog.spark_catalog.defaultDatabase", "default"),
		GlobalTemp:      strings.ToLower(r.text("spark.sql.globalTempDatabase", "global_temp")),
		DefaultSource:   strings.ToLower(r.text("spark.sql.sources.default", source)),
		Substitute:      r.flag("spark.sql.variable.substitute", true),
		DropTableOnView: r.flag("spark.sql.dropTableOnView.enabled", true),
		NullDefaults:    r.flag("spark.sql.defaultColumn.useNullsForMissingDefaultValues", true),
		ViewsRetained:   !r.flag("spark.sql.legacy.useCurrentConfigsForView", false),
	}
	switch strings.TrimSpace(r.text("spark.sql.functionResolution.sessionOrder", order)) {
	case "first":
		c.SessionOrder = path.SessionFirst
	case "last":
		c.SessionOrder = path.SessionLast
	}
	c.MaxViewDepth, _ = strconv.Atoi(strings.TrimSpace(r.text("spark.sql.view.maxNestedViewDepth", "100")))
	s.readCaptured(c, r)
	s.Settings = c
	s.placeCurrent()
}

// SetLimits changes the limits.
func (s *State) SetLimits(limits Limits) {
	s.Limits = limits
	s.refresh()
}

// Captured returns the settings that a view or function created now keeps.
func (s *State) Captured() map[string]string {
	captured := map[string]string{}
	s.readCaptured(&Settings{}, func(key string) (string, bool) {
		value, ok := s.conf.Get(key)
		if ok {
			captured[key] = value
		}
		return value, ok
	})
	return captured
}

// BodySettings returns the settings inside a body that captured the given
// ones. Only the PATH switch follows the caller, and only while it is set (rule Z4).
func (s *State) BodySettings(captured map[string]string) *Settings {
	if !s.Settings.ViewsRetained {
		return s.Settings
	}
	settings := *s.Settings
	s.readCaptured(&settings, func(key string) (string, bool) {
		if key == PathEnabledKey {
			if value, ok := s.conf.Get(key); ok {
				return value, true
			}
		}
		value, ok := captured[key]
		return value, ok
	})
	return &settings
}

// Fold returns the form in which a name is compared.
func (c *Settings) Fold(name string) string {
	if c.CaseSensitive {
		return name
	}
	return strings.ToLower(name)
}

// Same reports whether two identifiers are the same.
func (c *Settings) Same(a, b string) bool {
	return len(a) == len(b) && (a == b || !c.CaseSensitive && strings.EqualFold(a, b))
}
