package registry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/internal/registry"
)

type values = map[string]string

func TestVersionIsTrinos(t *testing.T) {
	for want, e := range map[string]registry.Entry{
		"c4927418429a39beae1c13b2c9f02adba0c554e8f7d450d170d323b1997c3b82": {Name: "tpch_teste", Connector: "tpch", Properties: values{"tpch.splits-per-node": "4"}},
		"2f8450cf6bb5940875d1a8d60a13e7d0541a4bb3b9eaa46a1063de16b108f636": {Name: "tpch_test", Connector: "tpch", Properties: values{"tpch.splits-per-node": "4"}},
		"b129702bfcdcda443f6e4bd9ba0112a592babd890cbca05a6ab8a3d0a7c9ae66": {Name: "empty_properties", Connector: "tpch"},
		"ebdd159f200821a5e49d19f25353230c2e80d2c7ddf885586d8593e0dbfaaa71": {Name: "multibyte_bmp_ascii_compatible_keys", Connector: "iceberg", Properties: values{"iceberg.token": "snowman_unicode_\u2603"}},
		"dc89e4f554f3ad0bd43e5a9f5eacaf392958fb7895ffd2711e22b2658ff11265": {Name: "surrogate_pair_emoji", Connector: "iceberg", Properties: values{"iceberg.tag": "rocket_launch_\U0001F680"}},
		"1b7ee34ebc65330138f5d15675b063db8667801e3244181f3584a0399b2bee73": {Name: "multiple_keys_sorted_order_check", Connector: "iceberg", Properties: values{"iceberg.zeta": "z", "iceberg.alpha": "a", "iceberg.middle": "m"}},
		"6310521417fe2956636e911acd7d6dc88623fe923b4adb1fae05256adf3d8a3b": {Name: "c", Connector: "x", Properties: values{"\uFF5E": "1", "\U0001F680": "2"}},
	} {
		assert.Equal(t, want, e.Version(), e.Name)
	}
}

func TestVersionCoversWhatTrinoIsSent(t *testing.T) {
	e := registry.Entry{Name: "c", Connector: "x", Comment: "ours", Properties: values{"k": "@baleia-secret[env:K]", "sqlpath.timeout": "1s"}}
	assert.Equal(t, registry.Hash("c", "x", values{"k": "${ENV:K}"}), e.Version())
}
