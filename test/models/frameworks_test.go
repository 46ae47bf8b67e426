//go:build frameworks

package models

import "testing"

func TestFrameworksPyTorchAndHuggingFace(t *testing.T) { runCases(t, "networks.py", "torch", "torch") }

func TestFrameworksTensorFlow(t *testing.T) {
	runCases(t, "savedmodels.py", "tensorflow", "tensorflow")
}
