name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y pocl-opencl-icd
      - run: scripts/release
      - run: scripts/test-release
      - run: echo "$PWD/build/release/x86_64" >>"$GITHUB_PATH"
      - uses: ./
        with:
          for: opencl
      - run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
