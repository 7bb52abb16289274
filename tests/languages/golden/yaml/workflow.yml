# Runs on every push.
name: CI
"on":
  push:
    branches: [main]

defaults: &defaults
  shell: bash
jobs:
  build:
    <<: *defaults
    steps:
    - uses: actions/checkout@v4
      with:
        depth: 1
    - name: Run the tests  # slow
      run: |
        fake: key
        make test

  # The next job.
  test:unit:
    script: >
      not: a key
    url: http://example.invalid:80/x
paths:
  /tiles/{id}:
    get:
      responses:
        too: deep
