name: CI
on: [push, pull_request]
permissions: {contents: read}
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env: {UV_TORCH_BACKEND: cpu}
    strategy:
      matrix: {target: [test, test-long]}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version-file: .python-version}
      - run: make ${{ matrix.target }}
