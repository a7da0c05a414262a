# Every node kind, setting, operation and type. Its hashes and its .btb file
# are pinned, so this file must not change.
name: everything
params:
  reach: {type: float, default: 2.5}
vars:
  rage: 0.0
  count: 3
  rest: 4s
  mood: calm
  home: [1, 2]
  aim: {type: vec3, default: [0, -1, 0.5]}
  prey: {type: entity}
  port: {type: auto}
  alarm: {type: bool, scope: shared}
root:
  reactive_selector:
    - guard: {check: Health.HP <= 0}
      force: true
      do:
        uninterruptible: true
        do:
          sequence:
            - {request_state: dying, force: true}
            - wait_state: dying
    - name: fight
      guard:
        sequence:
          - {condition: InRange, with: {target: $prey, range: $reach}}
          - invert: {in_state: stunned}
          - selector: [{signal: hurt}, {leaf: Provoked, with: {by: $port}}]
      every: 250ms
      do:
        selector:
          - cooldown: $rest
            from: start
            key: maul
            do: {action: Maul, with: {damage: 7, spread: 0.5, loud: true, after: 2s, at: [1, 2], on: null, more: {a: [x]}}}
          - semaphore: biters
            per: $prey
            max: 3
            do: {timeout: 2s, do: {action: Bite}}
          - semaphore: mouth
            scope: agent
            do: {limit: 1, key: howl, do: {chance: 0.25, do: {action: Howl}}}
    - reactive_sequence:
        - check: not $alarm and ($mood == "calm" or $count % 2 != 0) and alive($prey) and $prey != self()
        - check: distance($home, [Pos.X, $aim.Z]) >= abs(-$rage) and $prey.Senses.V[3] < 64 and $rest > 1.5s
        - parallel:
            - {repeat: 3, same_tick: true, do: {set: {rage: "clamp($rage + 1, 0, 10)", count: $count * 2 - 1}}}
            - {retry: forever, do: {force_failure: {wait_for: bell}}}
            - until_fail: {force_success: {always: running}}
          succeed: any
          fail: 2
    - utility:
        - {score: "$alarm ? min($rage, 1) : max($rage / 2, 0)", timer: 1s, do: {action: Pace}}
        - {score: Hunger, delay: 100ms, do: {reset: maul}}
        - score: {scorer: Fear, with: {of: $prey}}
          finally: {action: Calm}
          do: {custom: Twice, with: {pause: 1}, children: [{always: success}, {always: failure}]}
      margin: 0.1
    - random:
        - {subtree: stroll, with: {pause: 1s}, weight: 3}
        - random_selector: [{subtree: stroll, with: {pause: $rest}}, {wait: [1s, 3s], weight: 0.5}]
        - {random_sequence: [{action: Sniff}], weight: 0}
---
name: stroll
params:
  pause: {type: duration}
vars:
  steps: 0
root:
  sequence:
    - {action: Wander, with: {steps: $steps}}
    - wait: $pause
---
machine: body
initial: idle
any: [dying]
states:
  idle: {update: Breathe}
  stunned: {lock: 1s, to: [idle]}
  attack:
    enter: Bare
    exit: Relax
    initial: windup
    states:
      strike: {duration: 200ms, next: idle}
      windup: {duration: 300ms, next: strike, to: []}
  dying: {duration: 2s, next: dead, to: []}
  dead: {final: true}
