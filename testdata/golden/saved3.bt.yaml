# The trees of world3.save and agent3.save. This file must not change.
name: miner
vars: {count: 0, prey: {type: entity}, gold: 0, seam: 0}
root:
  parallel:
    - until_fail:
        force_success:
          claim: resource(Quarry).Seams
          permit: seam
          as: $seam
          by: $seam
          max: 2
          do: {timer: [600ms, 3s], do: {action: Dig, with: {depth: $gold}}}
    - {repeat: [20, 40], do: {sequence: [{set: {gold: $gold + 1}}, {delay: [0s, 400ms], do: {force_success: {action: Act}}}]}}
    - {timer: 1h, do: {cooldown: [1s, 4s], do: {timeout: [300ms, 900ms], do: {action: March}}}}
    - {timer: 1h, do: {sequence: [{wait: 2s}, {wait_for: bell}, {run: idler}]}}
---
name: idler
vars: {count: 0, prey: {type: entity}, yawns: 0}
root:
  service: {set: {yawns: $yawns + 1}}
  every: [200ms, 700ms]
  do:
    selector:
      - {limit: 2, count: starts, key: shout, do: {action: Poke}}
      - {cooldown: [2s, 5s], key: rest, do: {sequence: [{request_state: attack}, {wait_state: attack}]}}
      - {guard: {condition: Test}, every: [100ms, 600ms], do: {retry: [2, 5], do: {action: Act, with: {tide: $yawns}}}}
      - {limit: 3, count: successes, do: {wait: 300ms}}
---
name: sentry
vars: {count: 0, prey: {type: entity}, alarm: {type: bool, scope: shared}}
root:
  reactive_selector:
    - {guard: {check: $alarm and $count > 1}, do: {run: idler}}
    - {on_signal: horn, within: 1s, do: {action: Act}}
    - {action: Dig, with: {depth: $count}}
---
machine: body
initial: idle
states:
  idle: {update: Update}
  attack: {enter: Enter, exit: Exit, duration: 200ms, next: idle}
