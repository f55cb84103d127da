apiVersion: v2
name: gate
version: 1.0.0
