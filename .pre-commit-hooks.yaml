# Both hooks look at the whole module, and at every commit: a finding can come from a file that
# was deleted, or from one that is not Go.
- id: opvet
  name: opvet
  description: Lint the MCP tools and command lines of a Go module.
  language: golang
  entry: opvet
  pass_filenames: false
  always_run: true
- id: opvet-manifest
  name: opvet manifest check
  description: Check that the contract manifests match the source.
  language: golang
  entry: opvet manifest check
  pass_filenames: false
  always_run: true
