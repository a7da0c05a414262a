# The trees of world2.save and agent2.save.
name: forager
vars: {count: 0, prey: {type: entity}, task: haul, alarm: {type: bool, scope: shared}}
root:
  reactive_selector:
    - {on_signal: bell, within: 300ms, do: {timer: 400ms, do: {action: Toil}}}
    - resumable: 2s
      do:
        sequence:
          - {name: errand, run: $task, with: {count: $count}}
          - {repeat: 3, do: {force_success: {action: Act, bind: {pause: 100ms * $count}}}}
          - {parallel: [{wait: 200ms}, {action: March}, {subtree: rest, name: nap}]}
---
name: haul
params: {count: {default: 0, out: true}}
vars: {prey: {type: entity}}
root:
  finally: {set: {count: $count % 5 + 1}}
  do:
    selector:
      - {semaphore: cart, max: 2, per: $count % 2, do: {timeout: 900ms, do: {action: March}}}
      - {cooldown: 1s, key: grumble, do: {run: rest}}
      - action: Act
---
name: rest
vars: {count: 0, prey: {type: entity}}
root: {random_sequence: [{wait: [100ms, 500ms]}, {set: {count: $count + 1}}, {request_state: attack}]}
---
name: sentry
vars: {count: 0, prey: {type: entity}}
root:
  service: {set: {count: ($count + 1) % 3}}
  every: 700ms
  do:
    restart_on: $count == 0
    do:
      switch: $count
      cases:
        - {case: 1, sequence: [{request_state: attack}, {wait_state: attack}]}
        - {custom: Rotate, children: [{action: Act}, {run: haul}]}
---
machine: body
initial: idle
states:
  idle: {update: Update}
  attack: {enter: Enter, exit: Exit, duration: 400ms, next: idle}
