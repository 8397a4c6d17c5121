# A verdict depends on files that a commit does not touch, so both hooks check the whole repository.

# `language: rust` cannot install from a workspace that has no package at its top.
- id: highwater
  name: highwater
  description: Check that Kafka's settings cannot lose or skip records. Builds Highwater with Cargo, once.
  entry: integrations/highwater.sh check .
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: highwater-installed
  name: highwater
  description: The same check, with the `highwater` that is on PATH.
  entry: highwater check .
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
