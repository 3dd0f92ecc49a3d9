package template

import (
	"container/list"
	"sync"
)

// cache holds the syntax trees of the templates used most recently.
var cache = newParseCache(128 << 20)

type parseCache struct {
	mu               sync.Mutex
	byText           map[string]*list.Element
	order            list.List // of *cacheEntry, the most recent first
	weight, capacity int
}

type cacheEntry struct {
	once   sync.Once
	text   string
	parsed *parsed
	weight int
}

func newParseCache(capacity int) *parseCache {
	return &parseCache{byText: map[string]*list.Element{}, capacity: capacity}
}

// parse parses a text once, however many callers ask at the same time.
func (c *parseCache) parse(text string) *parsed {
	if len(text) > maxSize {
		return &parsed{limit: errSize}
	}
	c.mu.Lock()
	element := c.byText[text]
	if element == nil {
		element = c.order.PushFront(&cacheEntry{text: text})
		c.byText[text] = element
	}
	c.order.MoveToFront(element)
	c.mu.Unlock()

	entry := element.Value.(*cacheEntry)
	entry.once.Do(func() {
		entry.parsed = parse(text)
		c.account(element)
	})
	return entry.parsed
}

// account adds a new tree's weight, and evicts the oldest others until all fit.
func (c *parseCache) account(element *list.Element) {
	const perEntry, perToken = 1024, 128
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := element.Value.(*cacheEntry)
	if c.byText[entry.text] != element {
		return // evicted while it was being parsed
	}
	entry.weight = perEntry + 2*len(entry.text) + perToken*entry.parsed.tokens
	c.weight += entry.weight
	for c.weight > c.capacity && c.order.Back() != element {
		oldest := c.order.Remove(c.order.Back()).(*cacheEntry)
		delete(c.byText, oldest.text)
		c.weight -= oldest.weight
	}
}
