name: Go example
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: llm
        uses: ./
        with:
          working-directory: examples/go
      - name: Show the outputs to the test
        if: always()
        env:
          OUTPUTS: ${{ toJSON(steps.llm.outputs) }}
        run: echo "outputs of llm:" "$(tr -d '\n' <<<"$OUTPUTS")"
      - name: Read the reports from a later step
        env:
          JUNIT: ${{ steps.llm.outputs.junit-path }}
          RESULT: ${{ steps.llm.outputs.result-path }}
        run: |
          grep -q '<flakyFailure' "$JUNIT"
          grep -q '"flaky"' "$RESULT"
