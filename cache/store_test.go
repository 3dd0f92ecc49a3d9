//go:build linux || darwin || freebsd

package cache

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

func newStore(t *testing.T, entries int64) store {
	s := store{dir: filepath.Join(t.TempDir(), "store"), limit: entries * leastSize}
	if err := os.Mkdir(s.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryDamageShows(t *testing.T) {
	s, name, other := newStore(t, 10), entryName(checksumEntry, "a"), entryName(checksumEntry, "b")
	written := s.write(name, []byte("content"))
	whole, err := os.ReadFile(filepath.Join(s.dir, name))
	if err := errors.Join(written, err); err != nil {
		t.Fatal(err)
	}
	expectDamaged := func(name string, data []byte) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(s.dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := s.read(name); !errors.Is(err, errDamaged) {
			t.Errorf("%q reads as %q and %v", data, got, err)
		}
	}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		expectDamaged(name, flipped)
		expectDamaged(name, whole[:i])
	}
	expectDamaged(other, whole)
}

func TestReadersSeeWholeEntriesWhileOthersWrite(t *testing.T) {
	s, name := newStore(t, 100), entryName(schemaEntry, "a")
	var all sync.WaitGroup
	for writer := range byte(8) {
		all.Go(func() {
			for range 20 {
				written := s.write(name, bytes.Repeat([]byte{writer}, 10_000))
				got, err := s.read(name)
				if written != nil || err != nil || bytes.Count(got, got[:1]) != 10_000 {
					t.Errorf("got %d bytes, %v and %v", len(got), written, err)
				}
			}
		})
	}
	all.Wait()
}

func TestEntriesUsedLongestAgoAreRemoved(t *testing.T) {
	s := newStore(t, 3)
	used, unused, added := entryName(checksumEntry, "used"), entryName(schemaEntry, "unused"), entryName(schemaEntry, "added")
	for i, name := range []string{used, used + ".DRAFT", unused} {
		if err := errors.Join(s.write(name, nil), os.Chtimes(filepath.Join(s.dir, name), time.Time{}, time.Unix(int64(1+i), 0))); err != nil {
			t.Fatal(err)
		}
	}
	_, err := s.read(used)
	if err := errors.Join(err, s.write(added, make([]byte, leastSize))); err != nil {
		t.Fatal(err)
	}
	got, _ := filepath.Glob(filepath.Join(s.dir, "*"))
	if want := []string{filepath.Join(s.dir, used), filepath.Join(s.dir, added)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
