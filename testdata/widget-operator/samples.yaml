apiVersion: example.com/v1
kind: Widget
metadata:
  name: small
spec: {size: 1, colour: red}
---
apiVersion: example.com/v1beta1
kind: Widget
metadata:
  name: old
