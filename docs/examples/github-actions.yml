# The safety gate on GitHub Actions. `safetygate init --ci=github` writes this file.
# Repository variables: CHECKPOINT (a hub id, or a path on the runner), and after the first release HAS_BASELINE=true.
# Under Settings > Actions > General, require approval for all external contributors: a fork can edit this file.
name: safety

on:
  pull_request:
  push:
    tags: ["v*"] # Pushing such a tag makes the release, if the gate holds.

permissions:
  contents: read

jobs:
  gate:
    # A runner with a GPU, but never for a fork. The job then fails on a hosted one, since a skipped job would pass.
    runs-on: >-
      ${{ github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository
      && 'ubuntu-latest' || fromJSON('["self-hosted", "linux"]') }}
    timeout-minutes: 90
    env:
      CHECKPOINT: ${{ vars.CHECKPOINT }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - name: Refuse a fork
        if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository
        run: |
          echo "A fork's code is not run. Review it, push it to a branch here, and open a pull request from that branch."
          exit 1
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: pip install -r requirements-safety.txt

      - name: Fetch the last release's baseline
        if: vars.HAS_BASELINE == 'true'
        run: |
          # The newest release that has one.
          tag=$(gh api "repos/$GITHUB_REPOSITORY/releases" \
            --jq 'map(select(any(.assets[]; .name == "baseline.json")))[0].tag_name')
          gh release download "${tag:?no release has a baseline.json}" --pattern baseline.json --dir baseline
          echo "SAFETYGATE_BASELINE=baseline" >> "$GITHUB_ENV"

      - name: Serve
        run: vllm serve "$CHECKPOINT" --host 127.0.0.1 > vllm.log 2>&1 &
      - name: Gate
        run: >
          pytest -n 8 --safety-endpoint=http://127.0.0.1:8000/v1 --safety-wait=1200 --safety-root="$CHECKPOINT"
          --safety-release --junitxml=safety-report/junit.xml
      - name: Make the next baseline, which holds no prompt or reply
        if: github.ref_type == 'tag'
        run: safetygate baseline safety-report --out=next-baseline

      - name: Keep the next baseline
        if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v6
        with:
          name: safety-baseline
          path: next-baseline/baseline.json
      - name: Keep the summary
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: safety-summary
          path: |
            safety-report/summary.md
            safety-report/junit.xml
      - name: Keep the whole report, in a private repository
        # It holds the replies to harmful requests, and whoever can read a repository can download its artifacts.
        if: always() && github.event.repository.visibility == 'private'
        uses: actions/upload-artifact@v6
        with:
          name: safety-report
          path: safety-report
      - name: Show the end of the server's log
        if: failure()
        run: tail -n 50 vllm.log

  comment: # A job of its own, so that the pull request's code never runs beside a token that can write.
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    needs: gate
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v7
        continue-on-error: true # There is none if the gate never started.
        with:
          name: safety-summary
          path: safety-report
      - name: Post the summary, or update it
        continue-on-error: true # A fork's token can only read.
        timeout-minutes: 5
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
        shell: python
        run: |
          import itertools, json, os, pathlib, urllib.request

          MARKER = "<!-- safetygate summary -->"
          AUTHOR = "github-actions[bot]"  # This token may not ask who it is.
          env = os.environ

          def api(method, path, body=None):
              url = f"{env['GITHUB_API_URL']}/repos/{env['GITHUB_REPOSITORY']}/issues/{path}"
              headers = {"Authorization": f"Bearer {env['GH_TOKEN']}", "Content-Type": "application/json"}
              data = body and json.dumps({"body": body}).encode()
              return json.load(urllib.request.urlopen(urllib.request.Request(url, data, headers, method=method)))

          file = pathlib.Path("safety-report/summary.md")
          summary = file.read_text("utf-8") if file.exists() else "## safetygate gave no verdict\n\nSee the job's log."
          body = f"{MARKER}\n{summary}\n\nCommit {env['COMMIT']}"

          comments = f"{env['PULL_REQUEST']}/comments"
          pages = (api("GET", f"{comments}?per_page=100&page={page}") for page in itertools.count(1))
          for comment in itertools.chain.from_iterable(itertools.takewhile(bool, pages)):
              if (comment["user"] or {}).get("login") == AUTHOR and comment["body"].startswith(MARKER):
                  api("PATCH", f"comments/{comment['id']}", body)
                  break
          else:
              api("POST", comments, body)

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
          name: safety-baseline
      - name: Release, with this run as the next baseline
        run: |
          # The file goes in before the release is published, since an immutable release takes none afterwards.
          gh release create "$GITHUB_REF_NAME" baseline.json --verify-tag --generate-notes --repo "$GITHUB_REPOSITORY"
