# Grades each push on the simulator. Speed needs a GPU, so it is neither earned nor lost here.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
concurrency:
  group: grade-${{ github.ref }}
  cancel-in-progress: true
jobs:
  grade:
    runs-on: ubuntu-26.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - name: Build the grader
        run: make
      - name: Grade
        shell: bash
        run: |
          status=0
          build/bin/gpulab grade --all --backend sim 2>&1 | tee report.txt || status=$?
          # Indented, the report stays plain text whatever a program has printed.
          head -c 500000 report.txt | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
          exit "$status"
