package buffers

import "testing"

func TestBuffersFromElsewhereDoNotPileUp(t *testing.T) {
	for neverReturned, most := range map[int]int{0: 0, 1: 1, 10 * mostLent: mostLent} {
		p := Pool[byte]{elementBytes: 1}
		for range neverReturned {
			p.Get(fewestBytes)
		}
		for range 10 * mostLent {
			p.Put(make([]byte, fewestBytes))
		}
		held := 0
		for p.free.Get() != nil {
			held++
		}
		if held > most {
			t.Errorf("after giving %d buffers the pool holds %d, and not at most %d", neverReturned, held, most)
		}
	}
}
