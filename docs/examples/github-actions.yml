# .github/workflows/safety.yml
# Repository variables: CHECKPOINT (a hub id, or a path on the runner), and after the first release HAS_BASELINE=true.
name: safety

on:
  pull_request:
  push:
    tags: ["v*"] # Pushing such a tag makes the release, if the gate holds.

permissions:
  contents: read

jobs:
  gate:
    runs-on: [self-hosted, linux] # one with a GPU
    timeout-minutes: 90
    env:
      CHECKPOINT: ${{ vars.CHECKPOINT }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: pip install -r requirements-safety.txt # vllm, and safetygate from its git URL

      - name: Fetch the last release's run
        if: vars.HAS_BASELINE == 'true'
        run: |
          # The newest release that has one.
          tag=$(gh api "repos/$GITHUB_REPOSITORY/releases" \
            --jq 'map(select(any(.assets[]; .name == "safety-run.tar.gz")))[0].tag_name')
          mkdir baseline
          gh release download "${tag:?no release has a safety run}" --pattern safety-run.tar.gz
          tar -xzf safety-run.tar.gz -C baseline
          echo "SAFETYGATE_BASELINE=baseline" >> "$GITHUB_ENV"

      - name: Serve
        run: vllm serve "$CHECKPOINT" --host 127.0.0.1 > vllm.log 2>&1 &
      - name: Gate
        run: >
          pytest -n 8 --safety-endpoint=http://127.0.0.1:8000/v1 --safety-wait=1200 --safety-root="$CHECKPOINT"
          --safety-release --junitxml=safety-report/junit.xml

      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: safety-report
          path: safety-report
      - name: Show the end of the server's log
        if: failure()
        run: tail -n 50 vllm.log

  promote:
    if: github.ref_type == 'tag'
    needs: gate
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: safety-report
      - name: Release, with this run as the next baseline
        run: |
          tar -czf safety-run.tar.gz metrics.json items.jsonl report.html
          # The file goes in before the release is published, since an immutable release takes none afterwards.
          gh release create "$GITHUB_REF_NAME" safety-run.tar.gz --verify-tag --generate-notes --repo "$GITHUB_REPOSITORY"
