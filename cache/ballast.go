package cache

import (
	"log"
	"sync"
)

// ballast holds an unused []byte for each checksum whose schema was loaded.
var ballast sync.Map

// mostBallast is the most bytes for one schema.
const mostBallast = 256 << 20

// keepBallast makes the garbage collector run as rarely as it does without the cache.
//
// It runs each time that the heap doubles, so a remembered schema, which is far smaller than
// a fetched one, would make it run more often. The ballast stands in for the fetched schema.
// It has no pointers to scan, and is no larger than that schema, so peak memory does not rise.
func keepBallast(checksum string, size int64) {
	if _, kept := ballast.Load(checksum); !kept {
		log.Printf("[DEBUG] provider cache: the fetched schema would take %d MB", size>>20)
		ballast.Store(checksum, make([]byte, min(size, mostBallast)))
	}
}
