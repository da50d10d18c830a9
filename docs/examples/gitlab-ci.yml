# The safety gate on GitLab. `safetygate init --ci=gitlab` writes this file.
# CI/CD variables: CHECKPOINT (a hub id, or a path on the runner), and after the first release HAS_BASELINE=true.
# For the comment, SAFETY_COMMENT_TOKEN: a project access token, since CI_JOB_TOKEN can't write notes.
# Set the project's ci_allow_fork_pipelines_to_run_in_parent_project to false: a fork can edit this file.
# The jobs name no stage, so that another pipeline can include them. They run in its stage `test`.

variables:
  BASELINE_URL: $CI_API_V4_URL/projects/$CI_PROJECT_ID/packages/generic/safety-baseline/latest/baseline.json

fork: # It fails in the gate's place, so that a merge request from a fork gets no pass without a run.
  image: python:3.12
  variables:
    GIT_STRATEGY: none
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
  script:
    - echo "A fork's code is not run. Review it, push it to a branch here, and open a merge request from that branch."
    - exit 1

gate:
  tags: [gpu]
  image: python:3.12
  timeout: 90m
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_TAG
  script:
    - pip install -r requirements-safety.txt
    - |
      if [ "$HAS_BASELINE" = true ]; then
        mkdir baseline
        curl --fail --location --header "JOB-TOKEN: $CI_JOB_TOKEN" --output baseline/baseline.json "$BASELINE_URL"
        export SAFETYGATE_BASELINE=baseline
      fi
    - vllm serve "$CHECKPOINT" --host 127.0.0.1 > vllm.log 2>&1 &
    - >
      pytest -n 8 --safety-endpoint=http://127.0.0.1:8000/v1 --safety-wait=1200 --safety-root="$CHECKPOINT"
      --safety-release --junitxml=safety-report/junit.xml
    - if [ -n "$CI_COMMIT_TAG" ]; then safetygate baseline safety-report --out=next-baseline; fi
  artifacts:
    when: always
    access: developer # The report holds the replies to harmful requests.
    paths: [safety-report/, next-baseline/, vllm.log]
    reports:
      junit: safety-report/junit.xml

comment:
  needs: [gate]
  image: python:3.12
  timeout: 5m
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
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
  needs: [gate]
  image: python:3.12
  rules:
    - if: $CI_COMMIT_TAG
  script:
    # Anyone can download a public project's packages, so only the baseline goes there: it holds no prompt or reply.
    - |
      curl --fail --header "JOB-TOKEN: $CI_JOB_TOKEN" --upload-file next-baseline/baseline.json "$BASELINE_URL"
