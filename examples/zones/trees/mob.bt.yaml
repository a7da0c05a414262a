name: mob
vars:
  goal: [0, 0]
  trips: 0
root:
  sequence:
    - {action: FindPasture, with: {found: $goal}}
    - {action: Walk, with: {to: $goal, speed: 40}}
    - set: {trips: $trips + 1}
    - wait: [200ms, 1s]
