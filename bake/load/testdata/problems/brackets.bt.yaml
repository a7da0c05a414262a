root:
  sequence:
    - action: A
    - {check: Senses.V[3] < 64} ### put the whole expression in quotes
