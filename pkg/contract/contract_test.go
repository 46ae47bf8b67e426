package contract

import "testing"

func TestFailureSurvivesTheTerminationLog(t *testing.T) {
	for _, reason := range reasons {
		want := Failure{reason, "s3://models/churn: not found: there is no bucket"}
		if got, ok := ParseFailure(want.Error() + "\n"); !ok || got != want {
			t.Errorf("got %v, %v; want %v", got, ok, want)
		}
	}
	for _, text := range []string{"", "panic: runtime error", "modelnotfound: x"} {
		if got, ok := ParseFailure(text); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestRedactURI(t *testing.T) {
	for uri, want := range map[string]string{
		"s3://models/churn/v2":               "s3://models/churn/v2",
		"/mnt/models/what?":                  "/mnt/models/what?",
		"https://me:p@ss@example.com/m.json": "https://***@example.com/m.json",
		"https://example.com/m.json?sig=a@b": "https://example.com/m.json?***",
		"https://token@example.com?sig=x":    "https://***@example.com?***",
		"https://me:%zz@example.com/m":       "https://***@example.com/m",
		"s3://key:sec/ret@bucket/m":          "s3://***@bucket/m",
		"s3://key:sec?ret@bucket/m":          "s3://***",
		"http://store:9000/m@v2":             "http://store:9000/m@v2",
	} {
		if got := RedactURI(uri); got != want {
			t.Errorf("%s: got %s, want %s", uri, got, want)
		}
	}
}
