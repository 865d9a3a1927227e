name: Tools
description: Installs Go, Node and make, which are all that Skep's own set-up needs.

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with: { go-version: "1.26" }
    - uses: actions/setup-node@v5
      with: { node-version: 22, cache: npm, cache-dependency-path: frontend/package-lock.json }
    - if: runner.os == 'Windows'
      run: choco install make --no-progress
      shell: bash
    # In a container the checkout belongs to another user, and git would not give the version.
    - if: runner.os == 'Linux'
      run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      shell: bash
