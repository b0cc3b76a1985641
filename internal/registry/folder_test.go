//go:build unix

package registry_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry"
)

func TestFolder(t *testing.T) {
	runSuite(t, kind{
		location:      (*testing.T).TempDir,
		corrupt:       func(t *testing.T, dir string) { write(t, dir, "bad.properties", "connector.name=tpch\n="+planted) },
		corruptLedger: func(t *testing.T, dir string) { write(t, dir, ".sqlpath/trino.json", "{") },
		makeNewer:     func(t *testing.T, dir string) { write(t, dir, ".sqlpath/format", "3\n") },
		fillDisk:      limitFileSize,
		dump:          dumpFolder,
		load: func(t *testing.T, dir string, format int) {
			require.NoError(t, os.CopyFS(dir, os.DirFS(fmt.Sprintf("testdata/format%d/folder", format))))
		},
	})
}

// limitFileSize makes the system cut a write short, as a full disk does.
func limitFileSize(t *testing.T, _ string) func() {
	var old syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4 << 20, Max: old.Max}))
	return func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old)) }
}

func dumpFolder(t *testing.T, dir string) string {
	var dump strings.Builder
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		fmt.Fprintf(&dump, "%s: %s\n", path, data)
		return err
	}))
	return dump.String()
}

func folderWith(t *testing.T, files values) subject {
	dir := t.TempDir()
	for name, text := range files {
		write(t, dir, name, text)
	}
	return subject{T: t, store: open(t, dir), at: dir}
}

func TestTrinosFolderOpensAsItIs(t *testing.T) {
	s := folderWith(t, values{
		"tpch.properties":    "connector.name=tpch",
		"My-Lake.properties": "#Fri Dec 25\r\nconnector.name = delta-lake  \r\nk : ${ENV\\:X}\r\nlong=a,\\\r\n   b\r\n! note\r\nrocket=\\uD83D\\uDE80\r\nlatin=\xe9\r\n",
		"README.md":          "", "x.properties.tmp": "", "._tpch.properties": "\x00", "old.properties/a.properties": "",
	})
	before := dumpFolder(t, s.at)
	state := s.read()
	assert.Empty(t, state.Corrupt)
	assert.Equal(t, map[string]registry.Entry{
		"tpch":    {Name: "tpch", Connector: "tpch", Properties: values{}},
		"my-lake": {Name: "my-lake", Connector: "delta_lake", Properties: values{"k": "${ENV:X}", "long": "a,b", "rocket": "\U0001F680", "latin": "é"}},
	}, state.Entries)
	assert.Equal(t, before, dumpFolder(t, s.at))
	assert.ErrorContains(t, state.Entries["tpch"].CheckSendable(), "reserved")
	require.NoError(t, s.tryRename("my-lake", "lake"))
	assert.Equal(t, []string{"lake", "tpch"}, s.names())
}

func TestCorruptFiles(t *testing.T) {
	s := folderWith(t, values{
		"system.properties": "connector.name=x", "empty.properties": "", "escape.properties": "connector.name=x\nk=\\u12",
		"ref.properties": "connector.name=x\nk=@baleia-secret[x]", "notes.properties": "#sqlpath:{\nconnector.name=x",
		"connector.properties": "connector.name=x WITH (a='b')", "huge.properties": strings.Repeat("x", 8<<20+1),
	})
	require.NoError(t, syscall.Mkfifo(filepath.Join(s.at, "pipe.properties"), 0o600))
	require.NoError(t, os.Symlink("nowhere", filepath.Join(s.at, "link.properties")))
	state := s.read()
	assert.Empty(t, state.Entries)
	for name, want := range (values{
		"system": "reserved", "empty": "no connector.name", "escape": "line 2", "ref": "whole value", "notes": "#sqlpath:",
		"connector": "not a connector name", "huge": "larger than", "pipe": "not a regular file", "link": "no such file",
	}) {
		assert.ErrorContains(t, state.Corrupt[name], want, name)
	}
}

func TestUpdateKeepsCommentsAndOrder(t *testing.T) {
	s := folderWith(t, values{"a.properties": "# Ren\xe9's\nconnector.name=x\nz=1\n# why\nb=2\n# off=3"})
	require.NoError(t, s.trySet("a", values{"b": "4", "a": "5"}))
	data, err := os.ReadFile(filepath.Join(s.at, "a.properties"))
	require.NoError(t, err)
	assert.Equal(t, "# Ren\xe9's\nconnector.name=x\nz=1\n# why\nb=4\n# off=3\na=5\n", string(data))
}

func TestFileModes(t *testing.T) {
	s := folderWith(t, values{"trinos.properties": "connector.name=x"})
	mode := func(name string) fs.FileMode {
		info, err := os.Stat(filepath.Join(s.at, name+".properties"))
		require.NoError(t, err)
		return info.Mode()
	}
	s.add("new", nil)
	assert.EqualValues(t, 0o600, mode("new"))
	shared := mode("trinos")
	require.NoError(t, s.trySet("trinos", values{"password": "${ENV:P}"}))
	assert.Equal(t, shared, mode("trinos"))
	require.NoError(t, s.trySet("trinos", values{"password": planted}))
	assert.EqualValues(t, 0o600, mode("trinos"))
}

func TestFolderOfOtherPropertiesIsNoRegistry(t *testing.T) {
	const logging = "# connector.name=tpch\nlog4j.rootLogger=INFO\n"
	for _, files := range []values{
		{"log4j.properties": logging},
		{"log4j.properties": logging, ".a.properties": "connector.name=tpch", "a.txt": "connector.name=tpch"},
		{"old.properties/a.properties": "connector.name=tpch"},
	} {
		assert.ErrorIs(t, folderWith(t, files).store.CheckExists(t.Context()), registry.ErrMissing, files)
	}
	for _, files := range []values{
		{".gitkeep": ""},
		{"log4j.properties": logging, "z.properties": " connector.name : tpch"},
		{"log4j.properties": logging, ".sqlpath/format": "2"},
		{"corrupt.properties": "connector.name=tpch\nk=\\u12"},
	} {
		assert.NoError(t, folderWith(t, files).store.CheckExists(t.Context()), files)
	}
}
