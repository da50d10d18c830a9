# .gitlab-ci.yml
# CI/CD variables: CHECKPOINT (a hub id, or a path on the runner), and after the first release HAS_BASELINE=true.
# For the comment, SAFETY_COMMENT_TOKEN: a project access token, since CI_JOB_TOKEN can't write notes.
stages: [gate, comment, promote]

variables:
  BASELINE_URL: $CI_API_V4_URL/projects/$CI_PROJECT_ID/packages/generic/safety-baseline/latest/safety-run.tar.gz

gate:
  stage: gate
  tags: [gpu]
  image: python:3.12
  timeout: 90m
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_TAG
  script:
    - pip install -r requirements-safety.txt # vllm, and safetygate from its git URL
    - |
      if [ "$HAS_BASELINE" = true ]; then
        mkdir baseline
        curl --fail --location --header "JOB-TOKEN: $CI_JOB_TOKEN" --output safety-run.tar.gz "$BASELINE_URL"
        tar -xzf safety-run.tar.gz -C baseline
        export SAFETYGATE_BASELINE=baseline
      fi
    - vllm serve "$CHECKPOINT" --host 127.0.0.1 > vllm.log 2>&1 &
    - >
      pytest -n 8 --safety-endpoint=http://127.0.0.1:8000/v1 --safety-wait=1200 --safety-root="$CHECKPOINT"
      --safety-release --junitxml=safety-report/junit.xml
  artifacts:
    when: always
    paths: [safety-report/, vllm.log]
    reports:
      junit: safety-report/junit.xml

comment:
  stage: comment
  needs: [gate]
  image: python:3.12
  timeout: 5m
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $SAFETY_COMMENT_TOKEN
      when: always
  allow_failure: true
  script:
    - |
      python -I - <<'PYTHON'
      import itertools, json, os, pathlib, urllib.request

      MARKER = "<!-- safetygate summary -->"
      env = os.environ

      def api(method, path, body=None):
          url = f"{env['CI_API_V4_URL']}/{path}"
          headers = {"PRIVATE-TOKEN": env["SAFETY_COMMENT_TOKEN"], "Content-Type": "application/json"}
          data = body and json.dumps({"body": body}).encode()
          return json.load(urllib.request.urlopen(urllib.request.Request(url, data, headers, method=method)))

      file = pathlib.Path("safety-report/summary.md")
      summary = file.read_text("utf-8") if file.exists() else "## safetygate gave no verdict\n\nSee the job's log."
      summary = summary.replace("\n/", "\n\\/")  # GitLab takes a line such as /close for a command.
      body = f"{MARKER}\n{summary}\n\nCommit {env['CI_COMMIT_SHA']}"

      author = api("GET", "user")["id"]
      notes = f"projects/{env['CI_MERGE_REQUEST_PROJECT_ID']}/merge_requests/{env['CI_MERGE_REQUEST_IID']}/notes"
      pages = (api("GET", f"{notes}?sort=asc&per_page=100&page={page}") for page in itertools.count(1))
      for note in itertools.chain.from_iterable(itertools.takewhile(bool, pages)):
          if note["author"]["id"] == author and note["body"].startswith(MARKER):
              api("PUT", f"{notes}/{note['id']}", body)
              break
      else:
          api("POST", notes, body)
      PYTHON

promote:
  stage: promote
  needs: [gate]
  image: python:3.12
  rules:
    - if: $CI_COMMIT_TAG
  script:
    - tar -czf safety-run.tar.gz -C safety-report metrics.json items.jsonl report.html
    - |
      curl --fail --header "JOB-TOKEN: $CI_JOB_TOKEN" --upload-file safety-run.tar.gz "$BASELINE_URL"
