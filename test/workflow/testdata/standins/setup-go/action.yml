name: Stand-in for actions/setup-go
description: The job's image has Go already.
runs:
  using: composite
  steps:
    - shell: bash
      run: go version
