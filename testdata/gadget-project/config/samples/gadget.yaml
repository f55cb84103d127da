apiVersion: shop.example.com/v1
kind: Gadget
metadata: {name: whisk}
spec: {stock: 2}
