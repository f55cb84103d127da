apiVersion: scorecard.operatorframework.io/v1alpha3
kind: Configuration
metadata:
  name: config
stages:
- tests:
  - {image: "example.com/widget-tests:0.1.0", entrypoint: [smoke]}
