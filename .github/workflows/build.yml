name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  UV_FROZEN: "1"

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.14", "3.15"]
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb fonts-dejavu-core libgl1 libegl1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 \
            libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress --yes
      - run: uv run pytest
      - run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} uv run python packaging/build.py
      - name: Install, run and uninstall
        if: runner.os == 'Windows'
        run: |
          Start-Process -Wait (Get-Item dist/*-setup.exe -ErrorAction Stop).FullName /S
          $folder = "$env:LOCALAPPDATA/Programs/Fourfold"
          & "$folder/fourfold-cli.exe" check
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process -Wait "$folder/uninstall.exe" /S
          if (Test-Path "$folder/fourfold.exe") { exit 1 }
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: dist/fourfold-*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
