apiVersion: v2
name: porter
version: 1.0.0
description: Checks each new pod against the cluster's house rules.
home: https://example.com/porter
keywords: [admission]
kubeVersion: ">=1.28.0-0"
