package graph

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/payloadlog"
	"github.com/salver-dev/salver/predictors/schedule"
	"github.com/salver-dev/salver/predictors/server"
	"github.com/salver-dev/salver/predictors/tensor"
)

func TestWhatCannotWorkFailsAtLoad(t *testing.T) {
	const either, mean = "{name: e, split: {weights: {a: 1, b: 1}}}", "{name: e, ensemble: {of: [a, b], combine: mean}}"
	const inTurn = "{name: e, sequence: [a, b]}"
	unnamed := &fake{metadata: engine.Metadata{Columns: engine.Columns{Count: 2}, Encoded: true}}
	for want, c := range map[string]struct {
		a, b  engine.Engine
		nodes []string
	}{
		`node "e": the answers cannot be joined: "a" gives labels (no, yes), and "b" gives FP64`: {sure("no", "yes"), times(1), []string{either}},
		`"a" gives the probabilities of no, yes, and "b" gives the probabilities of bad, good`:   {sure("no", "yes"), sure("bad", "good"), []string{mean}},
		`another node is a classifier, and "b" has no predict_proba`:                             {sure("no", "yes"), times(1), []string{mean}},
		`a vote is among classifiers, and "b" gives FP64`:                                        {sure("no", "yes"), times(1), []string{"{name: e, ensemble: {of: [a, b], combine: vote}}"}},
		`node "a": the answers cannot be joined`:                                                 {times(1), sure("no", "yes"), []string{"{name: a, model: {}, fallback: b}"}},
		`no later node takes the answer of "a", which comes as a_no, a_yes`:                      {sure("no", "yes"), times(1, "a"), []string{inTurn, "{name: a, model: {output: predict_proba}}"}},
		`node "b": it takes the column "a", which nobody supplies`:                               {times(1), times(1, "a"), []string{mean}},
		`node "a": it takes the column "b", which nobody supplies`:                               {times(1, "b"), times(1, "a"), []string{inTurn}},
		`node "a": output: the model has no output "scores"`:                                     {times(1), times(1), []string{mean, "{name: a, model: {output: scores}}"}},
		`node "a": columns has 2 names, and the model takes 1`:                                   {times(1), times(1), []string{mean, "{name: a, model: {columns: [p, q]}}"}},
		`node "a": classes is for a classifier`:                                                  {times(1), times(1), []string{mean, "{name: a, model: {classes: [p, q]}}"}},
		`node "b": its model does not store the names of its 2 columns`:                          {times(1), unnamed, []string{mean}},
		`the case ">30" can never match`:                                                         {times(1), times(1), []string{`{name: e, switch: {column: x, cases: {">30": a}, default: b}}`}},
	} {
		_, err := build(t, "m", models{"a": c.a, "b": c.b}, c.nodes...)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), want)
	}
}

func nodesOf(t *testing.T, g *Graph, by tensor.Tensor) []string {
	t.Helper()
	outputs, err := g.Predict(t.Context(), []tensor.Tensor{column("x", make([]float64, by.Len())...), by}, engine.Route)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return outputs[0].Data.([]string)
}

// The expected nodes were computed with Python's hashlib, by the rule in docs/reference/graphs.md. They must never change.
func TestASplitIsTheSameInEveryReleaseAndForEveryDatatype(t *testing.T) {
	g := mustBuild(t, models{"a": times(1), "b": times(2), "c": times(3)}, "{name: test, split: {by: id, weights: {c: 20, a: 50, b: 30}}}")
	for _, ids := range []tensor.Tensor{
		column("id", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "-10", "1000000"),
		column("id", "000", "001", "2.0", "03", "4", "5", "6", "007", "8", "9", "-010", "1000000."),
		column[int64]("id", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, -10, 1e6),
		column[float32]("id", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, -10, 1e6),
	} {
		NewWithT(t).Expect(nodesOf(t, g, ids)).To(Equal([]string{"a", "b", "b", "b", "b", "c", "c", "b", "a", "a", "a", "b"}))
	}
	_, err := g.Predict(t.Context(), []tensor.Tensor{column("x", 1.0), column("id", 1e17)})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("too large for a float")))
}

func TestRowsWithNoValueAreSharedOutByTheWeights(t *testing.T) {
	const rows = 100_000
	g := mustBuild(t, models{"a": times(1), "b": times(2), "c": times(3)}, "{name: test, split: {by: id, weights: {a: 90, b: 10, c: 0}}}")
	gaps := column("id", make([]string, rows)...)
	gaps.Missing = slices.Repeat([]bool{true}, rows)
	counts := map[string]int{}
	for _, node := range nodesOf(t, g, gaps) {
		counts[node]++
	}
	NewWithT(t).Expect(counts).To(And(HaveLen(2), HaveKeyWithValue("b", BeNumerically("~", rows/10, rows/100)))) // ten standard deviations
}

func TestAnEnsembleWaitsForItsNodesAtOnceAndEachHasASpan(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	meeting := &fake{takes("x"), func(_ context.Context, x []float64, _ string) (tensor.Tensor, error) {
		both.Done()
		both.Wait()
		return column("", x...), nil
	}}
	meeting.metadata.Parallel = 1
	g := mustBuild(t, models{"a": meeting, "b": meeting}, "{name: e, ensemble: {of: [a, b], combine: mean}}")
	recorder := tracetest.NewSpanRecorder()
	ctx, _ := sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder)).Tracer("").Start(t.Context(), "request")
	NewWithT(t).Expect(g.Predict(ctx, []tensor.Tensor{column("x", 3.0)})).To(ConsistOf(column(engine.Predict, 3.0)))
	spans := recorder.Ended()
	NewWithT(t).Expect(spans).To(ConsistOf(HaveField("Name()", "a"), HaveField("Name()", "b"), HaveField("Name()", "e")))
	NewWithT(t).Expect(spans[0].Parent()).To(Equal(spans[2].SpanContext()))
}

func TestInABatchOnlyTheRequestThatFailsFallsBackAndTheLogSaysSo(t *testing.T) {
	fragile := &fake{takes("x"), func(_ context.Context, x []float64, _ string) (tensor.Tensor, error) {
		if slices.Contains(x, 13) {
			return tensor.Tensor{}, errors.New("unlucky")
		}
		return column("", x...), nil
	}}
	events := make(chan string, 2)
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		events <- string(body)
	}))
	t.Cleanup(sink.Close)
	host := serve(t, mustBuild(t, models{"a": fragile, "b": times(10)}, "{name: a, model: {}, fallback: b}"), server.Options{
		Batching: schedule.Batching{MaxRows: 2, MaxLatency: 5 * time.Second}, Logger: payloadlog.Options{URL: sink.URL, Mode: "response"},
	})
	var both sync.WaitGroup
	var lucky, unlucky string
	both.Go(func() { lucky = ask(t, host, "[[1]]") })
	both.Go(func() { unlucky = ask(t, host, "[[13]]") })
	both.Wait()
	g := NewWithT(t)
	g.Expect([]string{lucky, unlucky}).To(Equal([]string{`200 {"predictions":[1]}`, `200 {"predictions":[130]}`}))
	g.Expect([]string{<-events, <-events}).To(ConsistOf(MatchJSON(`{"predictions":[1],"nodes":["a"]}`), MatchJSON(`{"predictions":[130],"nodes":["b"]}`)))
	g.Expect(ask(t, host, `[["text"], [1]]`)).To(HavePrefix("400 "), "a caller's mistake is no failure")
}

func TestACaseThatYAMLMadeFalseIsStillNorways(t *testing.T) {
	g := mustBuild(t, models{"a": times(1), "b": times(2), "c": times(3)}, "{name: e, switch: {column: country, cases: {NO: a, DE: b}, default: c}}")
	NewWithT(t).Expect(nodesOf(t, g, column("country", "NO", "DE", "de", "yes"))).To(Equal([]string{"a", "b", "c", "c"}))
}

func TestClassesNameTheLabelsOfAModelThatGivesTheirPlace(t *testing.T) {
	second := func(platform string, label float64) *fake {
		m := sure("p", "q", "r").metadata
		m.Platform, m.Classes, m.Outputs[0].Datatype = platform, nil, tensor.FP64
		if platform == "onnx" {
			m.Outputs[0].Datatype = tensor.Int64
		}
		return &fake{m, func(_ context.Context, _ []float64, output string) (tensor.Tensor, error) {
			if output == engine.Predict {
				return column("", label), nil
			}
			return tensor.Tensor{Shape: []int{1, 3}, Data: []float64{0.2, 0.7, 0.1}}, nil
		}}
	}
	for _, c := range []struct {
		model   *fake
		classes string
		want    any
	}{
		{second("xgboost", 1), `"1", "2", "3"`, []int64{2}},
		{second("onnx", 1), `"1", "2", "3"`, []int64{2}},
		{second("onnx", 2), `"1", "2", "3"`, []int64{2}},
		{second("onnx", 3), `"1", "2", "3"`, []int64{3}}, // an SVC's label need not be its likeliest class
		{second("xgboost", 1), `"01", "02", "03"`, []string{"02"}},
		{second("onnx", 1), "low, mid, high", []string{"mid"}},
	} {
		g := mustBuild(t, models{"a": c.model}, "{name: a, model: {classes: ["+c.classes+"]}}")
		NewWithT(t).Expect(g.Predict(t.Context(), []tensor.Tensor{column("x", 1.0)})).To(ConsistOf(HaveField("Data", c.want)))
	}
}

func TestAFallbackKeepsTheOrderOfClassesAndAnswersForAModelThatHangs(t *testing.T) {
	hanging := &fake{sure("yes", "no").metadata, func(ctx context.Context, _ []float64, _ string) (tensor.Tensor, error) {
		<-ctx.Done()
		return tensor.Tensor{}, ctx.Err()
	}}
	hanging.metadata.Parallel = 1
	g := mustBuild(t, models{"a": hanging, "b": sure("yes", "no")}, "{name: a, model: {}, fallback: b}")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	NewWithT(t).Expect(g.Predict(ctx, []tensor.Tensor{column("x", 1.0)}, engine.Probabilities)).To(ContainElement(HaveField("Data", []float64{1, 0})))
}

func TestATimeGoesOneWayHoweverItIsWritten(t *testing.T) {
	for _, same := range []string{"2024-01-31", "2024-01-31 00:00:00", "2024-01-31T01:00:00.000+01:00", "2024-01-31T00:00:00Z"} {
		NewWithT(t).Expect(sameForEveryClient(same)).To(Equal("2024-01-31T00:00:00"))
	}
}

func TestClientsAreToldEveryTextThatAModelOrASwitchKnows(t *testing.T) {
	a, b := times(1, "x", "country"), times(1, "x", "country")
	a.metadata.Schema.Columns[1] = compiled(schema.Column{Name: "country", Dtype: "str", Categories: []json.RawMessage{[]byte(`"NA"`)}})
	b.metadata.Schema.Columns[1] = compiled(schema.Column{Name: "country", Dtype: "str", Unread: true})
	g := mustBuild(t, models{"a": a, "b": b}, "{name: e, switch: {column: country, cases: {None: a}, default: b}}")
	NewWithT(t).Expect(json.Marshal(g.Metadata().Schema.Columns[0])).To(MatchJSON(`{"name": "country", "dtype": "str", "categories": ["NA", "None"]}`))
}
