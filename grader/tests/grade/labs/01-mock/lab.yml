format: 1
title: A lab for the mock GPU

tasks:
  - name: invert
    title: Invert the bits of each element
    correctness: {small: 4, large: 3}
    speed:
      points: 3
      yardstick: copy
      cards:
        Mock: {floor: 0.000001, target: 0.000002}
