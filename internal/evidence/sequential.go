package evidence

import "math"

// The test is one of betting. A gambler who stakes a fixed part of their money on each request, at odds that
// are fair if the mean is a given value, multiplies that money by K in at most one of K runs, however long each
// run is and however often one looks (Ville's inequality). So great wealth rules that value out. The order of
// the requests makes no difference to the wealth, which is why counts from several pods can be added up.

const (
	// rejectOdds is the wealth that shows a limit to be exceeded. It is high, as each class has a test of its own.
	rejectOdds = 1000
	// passOdds is the wealth that rules out twice a limit.
	passOdds = 200
)

// stakes are parts of the largest bet that cannot ruin the gambler. The money is split evenly between them.
var stakes = [...]float64{0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9}

// sample counts requests by their value. One whose value lies between 0 and 1 counts in part as each, which
// can only lower the wealth.
type sample struct {
	minusOnes, zeros, ones float64
	// least is the lowest value that a request can have.
	least float64
}

// share is a sample of values from 0 to 1, given their sum.
func share(sum, requests float64) sample { return sample{zeros: requests - sum, ones: sum} }

// above reports whether the mean is shown to be above a value.
func (s sample) above(mean float64) bool {
	if mean <= s.least {
		return s.ones > 0
	}
	return mean < 1 && s.wealth(mean, 1/(mean-s.least)) >= rejectOdds
}

// below reports whether the mean is shown to be below a value. No sample can show that for 0, so there it
// reports whether this one's own mean is no higher.
func (s sample) below(mean float64) bool {
	if mean <= 0 {
		return s.ones <= s.minusOnes
	}
	return mean >= 1 || s.wealth(mean, -1/(1-mean)) >= passOdds
}

func (s sample) wealth(mean, largestBet float64) (wealth float64) {
	for _, stake := range stakes {
		bet := stake * largestBet
		growth := s.zeros*math.Log1p(-bet*mean) + s.ones*math.Log1p(bet*(1-mean))
		if s.minusOnes > 0 {
			// A bet on a low mean wins twice as much here, and one on a high mean is sized to survive it.
			growth += s.minusOnes * math.Log1p(bet*(-1-mean))
		}
		wealth += math.Exp(growth) / float64(len(stakes))
	}
	return wealth
}
