resources: [gadget.yaml]
