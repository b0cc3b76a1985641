package registry

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

// Hash returns the version that Trino's FileCatalogStore gives a catalog.
// Java's strings are UTF-16, which decides lengths, bytes and the order of keys.
func Hash(name, connector string, properties map[string]string) string {
	data := appendUnits(nil, units("catalog-hash"))
	data = appendString(data, name)
	data = appendString(data, connector)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(properties)))
	byUnits := func(a, b string) int { return slices.Compare(units(a), units(b)) }
	for _, key := range slices.SortedFunc(maps.Keys(properties), byUnits) {
		data = appendString(data, key)
		data = appendString(data, properties[key])
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Version returns the version that Trino gives the catalog made from the entry.
func (e Entry) Version() string { return Hash(e.Name, e.Connector, e.EngineProperties()) }

// Versions adds the version that the catalog has once Trino has restarted, read its file and trimmed the values.
func (e Entry) Versions() []string {
	trimmed := e.EngineProperties()
	for key, value := range trimmed {
		trimmed[key] = strings.TrimFunc(value, func(r rune) bool { return r <= ' ' })
	}
	return slices.Compact([]string{e.Version(), Hash(e.Name, e.Connector, trimmed)})
}

func units(s string) []uint16 { return utf16.Encode([]rune(s)) }

func appendString(data []byte, s string) []byte {
	u := units(s)
	return appendUnits(binary.LittleEndian.AppendUint32(data, uint32(len(u))), u)
}

func appendUnits(data []byte, units []uint16) []byte {
	data, _ = binary.Append(data, binary.LittleEndian, units) // they have a fixed size
	return data
}
