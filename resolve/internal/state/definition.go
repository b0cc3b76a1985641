package state

import (
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
)

// definedCatalog can tell its configuration as it was given, which the caller must not modify.
type definedCatalog interface{ Definition() catalog.Definition }

// renamableCatalog knows whether its server is asked for its local name.
type renamableCatalog interface {
	KeepSource(catalog.Definition) map[string]string
}

// KeepSource returns the properties with which the catalog reads the same source under any other name.
func (s *Store) KeepSource(d catalog.Definition) map[string]string {
	if source, ok := s.Source.(renamableCatalog); ok {
		return source.KeepSource(d)
	}
	return d.Properties
}

// DefinitionOf returns how a catalog is configured. It has no type if a program supplied the catalog.
func (s *State) DefinitionOf(store *Store) catalog.Definition {
	if store.Definition != nil {
		return *store.Definition
	}
	if defined, ok := store.Source.(definedCatalog); ok {
		return defined.Definition()
	}
	d := s.Configured(store.Name)
	if d.Type == "" && store.Source == nil && !store.Unknown {
		d.Type = catalogconf.MemoryType
	}
	return d
}

// Configured returns the definition that the settings give a catalog.
func (s *State) Configured(name string) catalog.Definition {
	class, _ := s.Conf(CatalogPrefix + name)
	d := catalog.Definition{Name: name, Type: strings.TrimSpace(class), Properties: map[string]string{}}
	for key, value := range s.AllConf() {
		if property, ok := strings.CutPrefix(key, CatalogPrefix+name+"."); ok {
			d.Properties[property] = value
		}
	}
	return d
}

// Redefined returns the catalog under another definition, and over another
// source unless that is nil. It keeps what statements did to it.
func (s *Store) Redefined(d catalog.Definition, source catalog.Catalog) *Store {
	changed := *s
	changed.Name, changed.Definition = d.Name, &d
	if source != nil {
		changed.Source, changed.Traits, changed.Unknown = source, source.Traits(), false
		changed.listings = new(sync.Map)
	}
	return &changed
}
