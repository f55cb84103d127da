- id: bundlesmith-validate
  name: Validate the OLM bundle
  description: Checks that OLM will install the bundle. Set `args` and `files` for another folder.
  entry: bundlesmith bundle validate
  args: [./bundle]
  language: rust
  files: ^bundle/
  pass_filenames: false
