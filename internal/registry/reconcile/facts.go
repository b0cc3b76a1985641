package reconcile

import (
	"cmp"
	"slices"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// facts are the three states of one name.
type facts struct {
	entry    registry.Entry
	hasEntry bool
	registry.Binding
	// cluster is where the last look was taken.
	cluster registry.Cluster
	seen    registry.Sighting
	present bool
	// maker is the claim that the catalog in the engine fits, or nil.
	maker   *registry.Claim
	isTrial bool
}

func factsOf(state *registry.State, name string) facts {
	f := facts{Binding: state.Ledger.Bindings[name], isTrial: registry.IsTrialName(name)}
	f.entry, f.hasEntry = state.Entries[name]
	if look := state.Ledger.Observed; look != nil {
		f.cluster = look.Cluster
		f.seen, f.present = look.Catalogs[name]
	}
	f.maker = f.likeliestMaker()
	return f
}

// likeliestMaker prefers the confirmed claim, unless the engine bears out the later one.
func (f facts) likeliestMaker() *registry.Claim {
	switch {
	case f.fits(f.Next) && f.seen.Version != "" && f.Next.Cluster.Is(f.cluster):
		return f.Next
	case f.fits(f.Claim):
		return f.Claim
	case f.fits(f.Next):
		return f.Next
	}
	return nil
}

// fits reports whether nothing that the engine shows speaks against a claim.
func (f facts) fits(claim *registry.Claim) bool {
	if !f.present || claim == nil {
		return false
	}
	// A catalog that failed to load shows the connector of its file, which may be a refused edit of ours.
	if claim.Connector != f.seen.Connector && (!f.seen.Failed || f.isTrial) {
		return false
	}
	return f.seen.Version == "" || claim.Has(f.seen.Version)
}

func (f facts) wanted() bool  { return f.hasEntry && f.entry.Connector != registry.LocalConnector }
func (f facts) ours() bool    { return f.maker != nil }
func (f facts) foreign() bool { return f.present && !f.ours() }

// displacedTo returns the new name of the catalog that runs, if another entry has taken its old one.
func (f facts) displacedTo(state *registry.State) string {
	successor := state.Successor(f.Binding)
	if successor == f.entry.Name || f.Claim.Has(f.entry.Version()) {
		return ""
	}
	return successor
}

// runs reports whether the engine has loaded the catalog of a claim.
func (f facts) runs(claim *registry.Claim) bool {
	return f.maker != nil && f.effective() == claim.Version && !f.seen.Failed
}

// showsEntry reports whether the engine's catalog has the entry's very definition, whoever made it.
func (f facts) showsEntry() bool {
	return f.wanted() && slices.Contains(f.entry.Versions(), f.seen.Version)
}

// isElsewhere reports whether the claim was made on a cluster that is not shown to be this one.
func (f facts) isElsewhere() bool {
	claim := cmp.Or(f.Claim, f.Next)
	return claim != nil && claim.Cluster != registry.Cluster{} && !claim.Cluster.Is(f.cluster)
}

// doubt says why a catalog that fits a claim is not shown to be sqlpath's, or is empty.
func (f facts) doubt() string {
	switch {
	case f.maker == nil || f.isTrial:
		return ""
	case f.seen.Version == "":
		return "Trino does not show its version"
	case f.seen.Version == f.maker.Unexpected:
		return "Trino shows another version than the one that was sent"
	case f.maker.Cluster == registry.Cluster{}:
		return "the registry does not record on which cluster it was made"
	case !f.maker.Cluster.Is(f.cluster):
		return "it was made at " + f.maker.Cluster.Address + ", on a coordinator that is not shown to be this one"
	}
	return ""
}

// effective returns the version that the engine has confirmed, if any.
func (f facts) effective() string {
	switch {
	case f.maker != nil && f.seen.Version != "":
		return f.maker.Version
	case f.Claim == nil:
		return ""
	case f.maker != nil && f.Next != nil: // Without a version, either may be running.
		return ""
	}
	return f.Claim.Version
}

func newClaim(e registry.Entry, cluster registry.Cluster) *registry.Claim {
	versions := e.Versions()
	return &registry.Claim{
		Connector: e.Connector, Version: versions[0], Aliases: versions[1:], Properties: e.EngineProperties(), Cluster: cluster,
	}
}
