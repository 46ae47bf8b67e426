apiVersion: v2
name: salver
description: Serves machine-learning models on Kubernetes
type: application
version: 0.1.0
kubeVersion: ">=1.30.0-0"
