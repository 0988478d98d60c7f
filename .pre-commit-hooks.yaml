# Each hook finds its own files, but under `pre-commit run` cm-secrets needs to be given them.
# Those that only inform are verbose, or nobody would see them.
- id: cm-switch
  name: switch to the branch's context
  entry: cm-guard-hook post-checkout
  stages: [post-checkout]
  verbose: true
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: cm-secrets
  name: keep secrets out of notes
  entry: cm-guard-hook secrets
  stages: [pre-commit, pre-merge-commit]
  language: python
  always_run: true
  require_serial: true
  minimum_pre_commit_version: 3.2.0

- id: cm-push
  name: keep secrets in notes from being pushed
  description: Checks the notes in the commits of a `git push`. It sends nothing; `cm sync` syncs contexts.
  entry: cm-guard-hook pre-push
  stages: [pre-push]
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: cm-stale
  name: name the notes that this commit makes stale
  entry: cm-guard-hook stale
  stages: [pre-commit]
  verbose: true
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: cm-save
  name: save edited contexts
  entry: cm-guard-hook post-commit
  stages: [post-commit]
  verbose: true
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: cm-pull
  name: name the notes that this merge made stale
  description: Runs after a `git pull` or merge, and finishes merged work. It fetches nothing; `cm sync` syncs contexts.
  entry: cm-guard-hook post-merge
  stages: [post-merge]
  verbose: true
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
