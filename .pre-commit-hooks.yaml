# Both hooks ignore which files are staged: it is the commit that deletes a file that breaks a reference to it.
- id: perseus-check
  name: perseus check
  description: Find mistakes and rotten references in the files that AI assistants read.
  entry: perseus check
  language: python
  pass_filenames: false
  always_run: true
  verbose: true

- id: perseus-budget
  name: perseus prompt-size
  description: Hold .perseus/context.md to its @budget.
  entry: perseus prompt-size --strict
  language: python
  pass_filenames: false
  always_run: true
