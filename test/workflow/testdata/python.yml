name: Python example
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Export what actions/setup-python does, for a Python that the container lacks
        env:
          PYTHON: /opt/hostedtoolcache/Python/3.13.1/x64
        run: |
          {
            printf '%s\n' {pythonLocation,Python_ROOT_DIR,Python2_ROOT_DIR,Python3_ROOT_DIR}="$PYTHON"
            echo "LD_LIBRARY_PATH=$PYTHON/lib"
            echo "PKG_CONFIG_PATH=$PYTHON/lib/pkgconfig"
          } >>"$GITHUB_ENV"
      - id: llm
        uses: ./
        with:
          working-directory: examples/python
          command: test -n "$pythonLocation" && pip install -r requirements.txt && pytest
      - name: Show the outputs to the test
        env:
          OUTPUTS: ${{ toJSON(steps.llm.outputs) }}
        run: echo "outputs of llm:" "$(tr -d '\n' <<<"$OUTPUTS")"
