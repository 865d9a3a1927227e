name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Debian 12 is where the tests' services come from, and its C library is old enough
  # for the .deb to install on the systems that came later.
  test-linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: buildpack-deps:bookworm
      options: --privileged # The tests make network namespaces and small disks.
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/tools
      - uses: mamba-org/setup-micromamba@v2 # Only so that golangci-lint need not be compiled.
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/tools
      - run: make desktop
      - name: The tests that need no Linux service or shell
        env: { CI: "" } # Those that want a recent git skip.
        run: >
          go list ./relay/... ./storage/sqlite/... ./app/member/client ./app/config ./app/host/datadir ./app/reach/server
          | grep -v /relay/feature/git/ | xargs go test
      - run: sh build/smoke.sh bin/skep
      - name: The same in the window, as make run opens it
        run: sh build/smoke.sh bin/skep bin/skep

  test-systems:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container: buildpack-deps:bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/tools
      - run: make test-systems

  package-linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container: buildpack-deps:bookworm
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0 }
      - uses: ./.github/actions/tools
      - run: make package
      - name: Install the .deb, and try it as an ordinary user
        run: |
          apt-get install -y ./dist/*.deb
          runuser -u nobody -- sh build/smoke.sh
      - uses: actions/upload-artifact@v4
        with: { name: part-linux, path: dist }

  package-macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0 }
      - uses: ./.github/actions/tools
      - run: make dmg
      - name: Try the app from the disk image
        run: |
          hdiutil attach -mountpoint /Volumes/Skep dist/*.dmg
          codesign --verify /Volumes/Skep/Skep.app
          lipo /Volumes/Skep/Skep.app/Contents/MacOS/skep -verify_arch arm64 x86_64
          sh build/smoke.sh /Volumes/Skep/Skep.app/Contents/MacOS/skep /Volumes/Skep/Skep.app/Contents/MacOS/skep
      - name: It lets the user log out while it hosts a community
        timeout-minutes: 3
        run: |
          skep=/Volumes/Skep/Skep.app/Contents/MacOS/skep
          "$skep" --key-store file &
          app=$!
          curl -fs --retry 60 --retry-delay 1 --retry-all-errors http://localhost:3000/_readiness
          "$skep" setup --name "The Hive"
          sleep 5 # The relay may be up before the window.
          osascript -e 'tell application id "io.github.skep-relay.skep" to «event aevtquit» given «class why?»:"logo"'
          wait $app
      - uses: actions/upload-artifact@v4
        with: { name: part-macos, path: dist }

  install-windows:
    needs: package-linux
    runs-on: windows-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: { name: part-linux, path: dist }
      - name: Install
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item dist/*_setup.exe).FullName /S
          $bin = "$env:LOCALAPPDATA\Programs\Skep\bin"
          if ([Environment]::GetEnvironmentVariable('Path', 'User') -split ';' -notcontains $bin) { throw "$bin is not on PATH" }
          Add-Content $env:GITHUB_PATH $bin
      - run: sh build/smoke.sh
      - name: Try the app
        run: sh build/smoke.sh skep "$(cygpath "$LOCALAPPDATA")/Programs/Skep/Skep.exe"

  packages:
    needs: [test-linux, test, test-systems, package-macos, install-windows]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with: { pattern: part-*, merge-multiple: true }
      - run: sha256sum skep* >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with: { name: packages, path: . }
