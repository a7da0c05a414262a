root:
  sequence:
    - action: A
    - {action: null} ### the name is missing
    - action: Null
      name: ~
