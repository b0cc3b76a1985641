package connect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog/connect/internal/layer"
	"sqlpath.example/sqlpath.git/internal/connector/icebergrest"
	"sqlpath.example/sqlpath.git/internal/connector/lance"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/path"
)

// Policy filters and renames the catalogs that a server advertises. The format
// is "iceberg" or "lance". It never sees a name that is configured by hand or
// is in the registry.
type Policy interface {
	ShouldRegister(format, name string) bool
	// RegisteredName returns the local name. The server is still asked by its own.
	RegisteredName(format, name string) string
}

const (
	gravitinoPrefix = "spark.sql.gravitino."
	uriSuffix       = "REST.uri"
	policyKey       = gravitinoPrefix + "REST.registrationPolicy"
	extensionsKey   = "spark.sql.extensions"
	discoveryPlugin = "GravitinoLakehouseRESTDiscoveryPlugin"
	gravitinoPlugin = "GravitinoSparkPlugin"
)

// provider discovers the catalogs of one format.
type provider struct {
	list             func(context.Context, props.Properties) ([]string, error)
	class, extension string
	// kindKey is set to "rest", and nameKey to the advertised name.
	kindKey, nameKey string
}

func providers() map[string]provider {
	return map[string]provider{
		icebergType: {icebergrest.Discover, icebergClass, "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions", "type", "warehouse"},
		lanceType:   {lance.Discover, lanceClass, "org.lance.spark.extensions.LanceSparkSessionExtensions", "impl", "parent"},
	}
}

// discover registers what Gravitino's plugin would.
func (c *Catalogs) discover(ctx context.Context) error {
	if c.snapshot != nil {
		return nil
	}
	formats, err := c.discoveryFormats()
	if err != nil {
		return fmt.Errorf("discovery: %w", err)
	}
	for _, format := range formats {
		if err := c.discoverFormat(ctx, format); err != nil {
			return fmt.Errorf("discovery from %s: %w", gravitinoPrefix+format+uriSuffix, err)
		}
	}
	return nil
}

// discoveryFormats checks the settings, and returns the formats that have a server, sorted.
func (c *Catalogs) discoveryFormats() (formats []string, _ error) {
	plugins := commaList(c.conf["spark.plugins"])
	position := func(class string) int {
		return slices.IndexFunc(plugins, func(plugin string) bool { return strings.HasSuffix("."+plugin, "."+class) })
	}
	if other := position(gravitinoPlugin); other >= 0 && other < position(discoveryPlugin) {
		return nil, fmt.Errorf("in spark.plugins, %s must come before %s", discoveryPlugin, gravitinoPlugin)
	}
	settings := props.Properties(c.conf).Under(gravitinoPrefix)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if format, ok := strings.CutSuffix(key, uriSuffix); ok && format != "" && !strings.Contains(format, ".") {
			if _, known := providers()[format]; !known {
				return nil, fmt.Errorf("%s is set, but there is no provider for %s, only for iceberg and lance", gravitinoPrefix+key, format)
			}
			formats = append(formats, format)
		} else if strings.HasSuffix(strings.ToLower(key), "rest.uri") {
			c.warn(gravitinoPrefix + key + " is ignored: discovery reads " + gravitinoPrefix + "<format>" + uriSuffix + ", in that case")
		}
	}
	class, hasPolicy := c.conf[policyKey]
	switch {
	case formats == nil && position(discoveryPlugin) >= 0:
		c.warn("spark.plugins has " + discoveryPlugin + ", but no " + gravitinoPrefix + "<format>" + uriSuffix + " is set")
	case formats == nil || !hasPolicy:
	case strings.TrimSpace(class) == "":
		return nil, errors.New(policyKey + " is blank")
	case c.policy == nil:
		return nil, fmt.Errorf("%s names the Java class %s, which sqlpath cannot load: state its rules with "+
			"--discover-include, --discover-exclude and --discover-rename, or connect.WithPolicy", policyKey, class)
	}
	return formats, nil
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' || r == '\n' })
}

func (c *Catalogs) discoverFormat(ctx context.Context, format string) error {
	shared := props.Properties(c.conf).Under(gravitinoPrefix + format + "REST.catalogProperties.")
	shared["uri"] = strings.TrimSpace(c.conf[gravitinoPrefix+format+uriSuffix])
	if _, blankKey := shared[""]; blankKey {
		return errors.New("a key under catalogProperties has no name")
	} else if shared["uri"] == "" {
		return errors.New("the setting is blank")
	}
	listing, err := expandEnvironment(ctx, Definition{Properties: shared})
	if err != nil {
		return err
	}
	p := providers()[format]
	advertised, err := p.list(ctx, listing.Properties)
	if err != nil {
		return layer.Scrub(err, scrubberFor(Definition{Properties: shared}, listing))
	}
	if len(advertised) == 0 {
		c.warn("discovery: the " + format + " server lists no catalogs")
	}
	slices.Sort(advertised)
	for _, name := range slices.Compact(advertised) {
		local, err := c.localName(format, name)
		if err != nil {
			return err
		}
		if local != "" {
			c.register(ctx, p, shared, name, local)
		}
	}
	return nil
}

// localName applies the policy, and returns "" for a catalog that is left out.
func (c *Catalogs) localName(format, name string) (string, error) {
	ownedByUser := func(name string) bool { return c.isTaken(name) && c.entries[name].Origin != FromDiscovery }
	local := name
	switch {
	case strings.TrimSpace(name) == "":
		return "", errors.New("the server lists a catalog with no name")
	case secret.ReadsEnvironment(name):
		return "", fmt.Errorf("the server lists a catalog called %.100q, which would read the environment", name)
	case ownedByUser(name) || c.policy != nil && !c.policy.ShouldRegister(format, name):
		return "", nil
	case c.policy != nil:
		local = c.policy.RegisteredName(format, name)
	}
	switch isValid := isIdentifier(local) && !isReserved(local); {
	case !isValid && c.policy == nil:
		c.warn(fmt.Sprintf("discovery: skipping the %s catalog %.100q, which is not a valid catalog name; a policy can rename it", format, name))
		return "", nil
	case !isValid:
		return "", fmt.Errorf("the policy names the catalog %.100q %.100q, which is not a valid catalog name", name, local)
	case ownedByUser(local):
		return "", fmt.Errorf("the policy renames %s to %s, which collides with a catalog of your own", name, local)
	case c.isTaken(local):
		return "", fmt.Errorf("two discovered catalogs would have the duplicate name %s: rename or exclude one", local)
	case local != name:
		c.warn(fmt.Sprintf("discovery: the %s catalog %.100q is registered as %s", format, name, local))
	}
	return local, nil
}

// isIdentifier reports whether a name needs no quotes. Spark lets one start with a digit.
func isIdentifier(name string) bool {
	return strings.Trim(name, "0123456789") != "" && path.Name{"_" + name}.String() == "_"+name
}

func isReserved(name string) bool {
	return strings.EqualFold(name, sessionCatalog) || strings.EqualFold(name, systemCatalog)
}

// register merges a catalog's keys: the shared ones, then the generated ones, then the user's own.
func (c *Catalogs) register(ctx context.Context, p provider, shared props.Properties, advertised, local string) {
	properties := maps.Clone(shared)
	properties[p.kindKey], properties[p.nameKey] = "rest", advertised
	own := c.subKeys(local)
	c.generated[catalogPrefix+local] = p.class
	for key, value := range properties {
		if _, overridden := own[key]; !overridden {
			c.generated[catalogPrefix+local+"."+key] = value
		}
	}
	maps.Copy(properties, own)
	c.add(ctx, Definition{Name: local, Type: p.class, Properties: properties}, FromDiscovery, expandEnvironment)

	extensions, extended := c.generated[extensionsKey]
	if !extended {
		extensions = c.conf[extensionsKey]
	}
	if listed := commaList(extensions); !slices.Contains(listed, p.extension) {
		c.generated[extensionsKey] = strings.Join(append(listed, p.extension), ",")
	}
}
