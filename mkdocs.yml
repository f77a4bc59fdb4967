site_name: threshold_logic
theme:
  name: readthedocs
  highlightjs: false
exclude_docs: |
  *.py
  __pycache__/
validation:
  omitted_files: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_source: false
            filters: ["!^_"]
nav:
  - index.md
  - tutorial.md
  - How to:
      - how-to/simulate.md
      - how-to/check-equivalence.md
      - how-to/property-testing.md
      - how-to/separability.md
      - how-to/pictures.md
      - how-to/optimize.md
      - how-to/neural-networks.md
      - how-to/verify-a-classifier.md
  - Reference:
      - reference/circuits.md
      - reference/expressions.md
      - reference/formats.md
      - reference/command-line.md
      - reference/blocks.md
      - reference/limits.md
      - reference/api.md
  - architecture.md
  - performance.md
