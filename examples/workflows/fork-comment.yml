# The second of two workflows for pull requests from forks; fork-test.yml is the first.
# Its token can write, so it must never check out or run anything of the fork's.
name: LLM e2e comment
on:
  workflow_run:
    workflows: [LLM e2e]
    types: [completed]
permissions:
  actions: read
  pull-requests: write
jobs:
  comment:
    if: ${{ github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled' }}
    runs-on: ubuntu-latest
    steps:
      # The fork chose what is in the artifact, so it gets a folder from which nothing is run.
      - uses: actions/download-artifact@v7
        with:
          name: llm-e2e
          path: untrusted
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      # The pull request is found from the event, never from the artifact.
      - uses: org/llm-e2e-action/host@v1
        with:
          results: untrusted/result.json
