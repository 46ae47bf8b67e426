# Each target installs what it needs, at pinned versions, into a cache outside the checkout.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
export CGO_ENABLED := 0
# Images must not depend on where the checkout lies, and tests share their compiled packages.
export GOFLAGS += -trimpath

CODEGEN = go tool -modfile=hack/modules/codegen/go.mod
PROTO = predictors/protocol/grpc/inference
REPOSITORY_PROTO = predictors/internal/repository
KERNELS = predictors/internal/forest/kernels_amd64.s
SDK_TYPES = python/src/salver/types.py
GENERATED = apis/serving/v1beta1/zz_generated.deepcopy.go config/crd config/rbac/role.yaml $(PROTO) $(REPOSITORY_PROTO) $(SDK_TYPES) $(KERNELS) charts docs/reference/api.md docs/reference/commands.md
# test/outoftree is a module of its own, and its go.work joins it to this one.
OUTOFTREE = test/outoftree
SPECS = $(if $(FOCUS),'--focus=$(FOCUS)')

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build bin/salver, bin/manager and bin/predictor
	hack/program bin manager
	hack/program bin predictor
	hack/cgo hack/program bin salver
	ln -sf "$$(hack/env onnx)"/lib/libonnxruntime.$(if $(filter Darwin,$(shell uname)),dylib,so) bin/

.PHONY: images
images: ## Build the images and push them to REGISTRY; TAG, ARCHES and SMALL=1 are optional
	@hack/publish '$(REGISTRY)' '$(TAG)'

.PHONY: dist
dist: ## Write the CLI's archives to dist/; PLATFORMS=linux/amd64 picks one
	@hack/dist

.PHONY: demo
demo: ## Start a cluster, serve two models, and turn a bad one away
	@hack/demo/run

.PHONY: test
test: build ## Run the unit tests, and the envtest suite against a real API server (no root)
	@for env in kube helm python legacy onnx runtime s3 clients oldest azurite tables mlflow; do hack/env $$env >/dev/null; done
	@# The envtest suite takes longest and mostly waits, so it starts first.
	go test -timeout 20m ./test/integration $$(go list ./... | grep -v -e /test/e2e -e /test/models -e /test/integration)
	hack/cgo go test -timeout 20m ./test/models
	go -C $(OUTOFTREE) test ./...
	"$$(hack/env python)"/bin/python -B -m pytest -q python/tests/local
	"$$(hack/env tables)"/bin/python -B -m pytest -q python/tests/tables

.PHONY: race
race: build ## Run the Go tests of make test under the race detector
	hack/cgo go test -race -timeout 30m $$(go list ./... | grep -v /test/e2e)

.PHONY: race-predictors
race-predictors: ## Run the serving container's tests under the race detector
	@for env in python legacy s3 azurite; do hack/env $$env >/dev/null; done
	hack/cgo go test -race -timeout 20m ./predictors/...

.PHONY: compat
compat: ## Fail if the Go API or the SDK has broken since the commit in hack/released
	@hack/compat go
	@hack/compat sdk

.PHONY: test-alerts
test-alerts: ## Test the alert rules with promtool (Debian)
	@hack/alerts

.PHONY: test-frameworks
test-frameworks: ## Test PyTorch, TensorFlow and Hugging Face models (1 GB of downloads)
	@for env in torch tensorflow runtime clients; do hack/env $$env >/dev/null; done
	hack/cgo go test -timeout 30m -tags frameworks -run Frameworks ./test/models

.PHONY: test-arm64
test-arm64: ## Run the predictor's Go tests for arm64, under qemu-aarch64
	@hack/arm64

.PHONY: test-cgroup2
test-cgroup2: ## Bring the cluster up in an emulated machine with cgroup v2, and run a worker out of memory (slow)
	@hack/guest/run

.PHONY: e2e
e2e: ## Run the end-to-end suite on the real cluster (root); FOCUS=text picks specs
	@hack/e2e --label-filter='!slow && !chaos' $(SPECS)

.PHONY: e2e-monitoring
e2e-monitoring: ## Scale with KEDA, and run the dashboard's queries against Prometheus, on the real cluster (root, slow)
	@hack/env prometheus >/dev/null
	@CLUSTER_FLAGS=--keda hack/e2e --label-filter=monitoring $(SPECS)

.PHONY: e2e-large
e2e-large: ## Serve PyTorch, TensorFlow and GGUF models from their images, on the real cluster (root, slow)
	@hack/large $(SPECS)

.PHONY: test-oldest
test-oldest: build ## Run the envtest suite on Kubernetes 1.30
	SALVER_OLDEST=1 go test -count=1 -timeout 20m ./test/integration

.PHONY: e2e-oldest
e2e-oldest: ## Run the end-to-end suite on Knative 1.15, in a new cluster (root); FOCUS=text picks specs
	@hack/cluster down
	@SALVER_OLDEST=1 hack/e2e --label-filter='!slow' $(SPECS)

.PHONY: chaos
chaos: ## Cause faults on the real cluster, under load (root); FOCUS=text picks scenarios, QUICK=1 the short ones, and SEED=N other moments
	@hack/e2e --label-filter='chaos$(if $(QUICK), && !slow)' --seed=$(or $(SEED),1) --timeout=1h $(SPECS)

.PHONY: soak
soak: ## Watch the manager's and the predictor's memory, goroutines and files for ten minutes (root)
	@hack/e2e --label-filter=soak

.PHONY: bench
bench: ## Measure Salver beside its peers; PARTS=servers picks a part, and ONLY=xgboost a model
	@hack/bench $(PARTS)

.PHONY: lint
lint: ## Run golangci-lint, ruff, mypy and shellcheck
	@hack/lint

.PHONY: generate
generate: ## Write the CRDs, the manager's role, the Helm chart, the deep-copy and gRPC code, the assembly, the SDK's classes and the references of fields and flags
	$(CODEGEN) controller-gen object crd:allowDangerousTypes=true rbac:roleName=salver-manager paths='{./apis/...,./pkg/controller/...,./pkg/deployer/...}' \
		output:crd:dir=config/crd output:rbac:dir=config/rbac
	go run ./hack/crds config/crd/serving.*.yaml
	go run ./hack/apidocs docs/reference/api.md config/crd/serving.salver.dev_{inferenceservices,servingruntimes}.yaml
	go run ./hack/clidocs docs/reference/commands.md
	go run ./hack/chart charts/salver
	kernels=$$(go -C hack/modules/codegen run ./kernels); echo "$$kernels" >$(KERNELS)
	"$$(hack/env proto)"/bin/protoc $(PROTO)/inference.proto $(REPOSITORY_PROTO)/repository.proto $(foreach p,go go-grpc, \
		--plugin=protoc-gen-$(p)="$$($(CODEGEN) -n protoc-gen-$(p))" --$(p)_out=paths=source_relative:.)
	types=$$("$$(hack/env python)"/bin/python hack/sdktypes.py config/crd/serving.*.yaml); \
		"$$(hack/env lint)"/bin/ruff format --stdin-filename $(SDK_TYPES) <<<"$$types" >$(SDK_TYPES)

.PHONY: verify
verify: ## Fail if generated files or go.mod are stale
	@before=$$(find $(GENERATED) -type f -exec cksum {} + | sort); \
	$(MAKE) --no-print-directory generate; \
	diff <(echo "$$before") <(find $(GENERATED) -type f -exec cksum {} + | sort) || \
		{ echo "Generated files were stale and have been rewritten: commit them."; exit 1; }
	go mod tidy -diff
