format: 1
title: A lab for testing class grading

tasks:
  - name: scale
    title: Double each element
    correctness: {whole-blocks: 4, ragged: 2}
    instructions: 100000
    speed:
      points: 4
      yardstick: copy
      cards:
        H100: {floor: 0.1, target: 0.6}

  - name: add-one
    title: Add one to each element
    correctness: {all: 5}
