namespace: gadget-system
namePrefix: gadget-
resources: [../manager, crd.yaml]
