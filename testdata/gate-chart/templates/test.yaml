apiVersion: v1
kind: Pod
metadata:
  name: gate-test
  annotations: {helm.sh/hook: test}
spec:
  containers: [{name: probe, image: example.com/probe:1}]
