# Hooks for pre-commit (https://pre-commit.com). They run the tofu that is on PATH, which has to be Nigari.
# A twin depends on other modules and on the files that are copied with them, so the hooks run for every commit.
- id: expand-beside
  name: tofu expand -beside
  description: Writes the plain twin of each .nigari.hcl file in the repository.
  entry: tofu expand -beside -recursive
  language: system
  pass_filenames: false
  always_run: true
- id: expand-beside-check
  name: tofu expand -beside -check
  description: Fails if the twin of a .nigari.hcl file is out of date. It changes nothing.
  entry: tofu expand -beside -recursive -check
  language: system
  pass_filenames: false
  always_run: true
