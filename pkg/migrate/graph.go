package migrate

import (
	"slices"
	"strings"
)

const kindGraph = "InferenceGraph"

// routers has advice for each of KServe's router types. None can be converted automatically: KServe routes whole requests
// and passes whole answers on, while Salver's graphs work on rows and columns.
var routers = map[string]string{
	"sequence": "write sequence: [%s]. Each node gets the request's columns, and the earlier answers as columns named after their nodes",
	"switch":   "write a switch whose cases lead to %s. It goes by one column's value in each row, in place of the conditions",
	"ensemble": "write ensemble: {of: [%s], combine: all}, or combine: mean for their average",
	"splitter": "write a split with a weight for each of %s. With by: COLUMN, the same customer always gets the same model",
}

// graph leaves the document out, and says how to write each of its nodes.
func (c *conversion) graph() {
	c.omitted = "An InferenceService with predictor.graph replaces this (docs/reference/graphs.md):"
	name := "NAME"
	if c.Suffix != "" {
		name += c.Suffix + ", model: NAME" // a copy keeps its model's name
	}
	c.report(Step, c.root.get("kind"), "left out: write the InferenceService %s with predictor.graph, and the node root first (docs/reference/graphs.md). "+
		"Each serviceName becomes a node with service: {name: %s}, or with model to load it in the graph's own container", c.GetName(), name)
	for _, node := range c.root.get("spec", "nodes").fields() {
		var targets []string
		for _, step := range node.get("steps").items() {
			if target := step.get("nodeName").text() + step.get("serviceName").text(); target != "" && !slices.Contains(targets, target) {
				targets = append(targets, target)
			} else if step.get("serviceUrl").exists() {
				c.report(Step, step.get("serviceUrl"), "a graph calls only InferenceServices of its namespace: put this server in one, with containers")
			}
		}
		if advice := routers[strings.ToLower(node.get("routerType").text())]; advice != "" {
			c.report(Step, node, advice, strings.Join(targets, ", "))
		}
	}
}
