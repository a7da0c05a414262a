# A wolf does the first thing on this list that it can.
name: wolf
params:
  reach: {type: float, default: 2.5}
  sight: {type: float, default: 16}
root:
  reactive_selector:
    - name: die
      guard: {check: Health.HP <= 0}
      do: {action: Die}
    - name: attack
      guard: {check: Senses.Distance < $reach}
      do: {action: Bite, with: {damage: 4}}
    - name: chase
      guard: {check: Senses.Distance < $sight}
      do: {action: Chase, with: {speed: 15}}
    - name: idle
      random:
        - timer: 1500ms
          do: {action: Wander, with: {speed: 5}}
          weight: 3
        - timer: 1s
          do: {action: Rest}
