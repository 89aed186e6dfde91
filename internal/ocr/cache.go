package ocr

import "sync"

// A cache remembers at least the last maxCrops lines that were used, and at most twice as many.
type cache struct {
	mu         sync.Mutex
	young, old map[digest]Line
}

func (c *cache) get(key digest) (Line, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	line, ok := c.young[key]
	if !ok {
		if line, ok = c.old[key]; ok {
			c.add(key, line)
		}
	}
	return line, ok
}

func (c *cache) put(key digest, line Line) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(key, line)
}

func (c *cache) add(key digest, line Line) {
	if c.young == nil || len(c.young) >= maxCrops {
		c.young, c.old = map[digest]Line{}, c.young
	}
	c.young[key] = line
}
