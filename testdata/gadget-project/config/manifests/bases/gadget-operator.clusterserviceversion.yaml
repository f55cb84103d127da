# The shop team writes this file.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: gadget-operator.v0.0.0
  namespace: placeholder
spec:
  displayName: Gadget Operator
  customresourcedefinitions:
    owned:
    - name: gadgets.shop.example.com
      kind: Gadget
      version: v1
      actionDescriptors: [{path: restock, displayName: Restock}]
      specDescriptors: [{path: resources.limits, displayName: Limits}]

  # One for the whole cluster.
  installModes: [{type: AllNamespaces, supported: true}]
