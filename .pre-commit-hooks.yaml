# Manifests share quota and room, so the hook judges all those that its args name, not only the changed ones.
- id: berth-check
  name: berth check
  description: Says whether every pod of your manifests would be admitted and placed. berth must be on the PATH.
  entry: berth check
  language: system
  files: \.(ya?ml|json)(\.gz)?$
  pass_filenames: false
