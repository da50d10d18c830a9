# .gitlab-ci.yml
# CI/CD variables: CHECKPOINT (a hub id, or a path on the runner), and after the first release HAS_BASELINE=true.
stages: [gate, promote]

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
