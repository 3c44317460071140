- id: meant
  name: meant
  description: Find misspellings, and real words that are not the ones meant.
  entry: meant check --force-exclude
  language: python
  types: [text]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  # Meant uses all cores by itself when there is enough to check.
  require_serial: true
  minimum_pre_commit_version: "3.2.0"

- id: meant-commit-message
  name: meant (commit message)
  description: Check the commit message.
  entry: meant check
  language: python
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
