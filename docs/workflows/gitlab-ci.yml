# GitLab checks only a merge request's own pipeline, so your other jobs must run there too.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

pi-review:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  interruptible: true
  before_script:
    - npm install -g --allow-git=all "git+$PI_REVIEW_REPOSITORY"
  script:
    # The target branch as it is now holds the policy. The head is this pipeline's, even in a retry.
    - git fetch --quiet origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - head="${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
    - >
      pi-review --pr "$CI_MERGE_REQUEST_IID" --base FETCH_HEAD --head "$head" --allow-empty
      --format gitlab < /dev/null > gl-code-quality-report.json || code=$?
    # A failure to post does not decide the job.
    - pi-review post "$head" --yes || true
    - exit "${code:-0}"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# A merge request shows its report only if the target branch has one to compare with.
pi-review-baseline:
  image: node:24
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_STRATEGY: none
  script:
    - echo "[]" > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
