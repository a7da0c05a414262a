# The pack's brain.
name: wolf                 # shown in saves
vars:
  rage: 0.0                # grows with each bite
  prey: {type: entity}

root:
  reactive_selector:
    # Death comes first.
    - guard: {check: Health.HP <= 0}
      do: {action: Die}    # plays once

    - name: fight          # the main branch
      guard: {condition: InRange, with: { target: $prey }}
      do:
        Fallback:
          - cooldown: 4s   # tuned by play
            do: &maul {action: "Maul"}
          # Three to a prey.
          - semaphore: biters
            max: 3
            do: {action: Bite}
    - check: >-
        $rage > 1
        and true
    - random:
      - {action: Wander, weight: 3}  # mostly
      - wait: [1s, 2s]
      # - wait: 9s
# The end of the wolf.
---
# The body.
machine: body
states:
  idle: {to: [run]}   # at rest
  run:
    to:
      - idle          # the only way out
...
---
name: pup
root: {sequence: [
  {action: Yap},      # loudly
  {action: Nap}]}
