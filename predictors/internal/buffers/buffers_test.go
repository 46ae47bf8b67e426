package buffers

import "testing"

func TestAPoolTakesBackNoMoreThanItHasGiven(t *testing.T) {
	p := Pool[byte]{elementBytes: 1}
	p.Put(p.Get(fewestBytes))
	for range 100 {
		p.Put(make([]byte, fewestBytes))
	}
	held := 0
	for p.free.Get() != nil {
		held++
	}
	if held > 1 {
		t.Errorf("the pool gave one buffer, and holds %d", held)
	}
}
