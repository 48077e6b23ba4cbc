# A pytest suite that calls a hosted model, in the action's own image.
name: LLM e2e
on: pull_request
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: org/llm-e2e-action@v1
        with:
          command: pip install -r requirements.txt && pytest
          timeout: 20m
          model-calls: record
          max-cost: 5
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      # The recording holds whole prompts and answers, and all who can read the repository can download it.
      - uses: actions/upload-artifact@v6
        if: ${{ failure() }}
        with:
          name: model-calls
          path: llm-e2e-results/calls.har
          retention-days: 7
          overwrite: true
