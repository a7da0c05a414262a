# The trees of world.save and agent.save. In "busy" everything that a save can
# hold runs at once. This file must not change.
name: busy
vars:
  flag: false
  count: 2
  rage: 0.5
  pause: 300ms
  prey: {type: entity}
  mood: calm
  home: [1, 2]
  aim: {type: vec3, default: [0, -1, 0.5]}
  alarm: {type: bool, scope: shared}
  tide: {type: int, scope: shared}
root:
  parallel:
    - &toil {action: Toil, with: {mood: $mood, rage: $rage, pause: $pause, aim: $aim, tide: $tide}}
    - timer: 1h
      do:
        sequence:
          - set: {flag: not $flag, rage: $rage - 0.75, pause: $pause + 1ms, mood: '$flag ? "wild" : "calm"', home: "[$rage, $count]", aim: "[1, 2, $rage]", tide: $tide + 1}
          - wait: [200ms, 900ms]
    - {timer: 1h, do: {cooldown: 1s, key: maul, do: {timeout: 450ms, do: {action: Act}}}}
    - {timer: 1h, do: {cooldown: 700ms, from: start, do: {delay: 300ms, do: {action: Poke}}}}
    - {timer: 1h, do: {limit: 9, key: howl, do: {limit: 12, do: {retry: 3, do: {action: Act}}}}}
    - {timer: 1h, do: {repeat: 4, do: {random_sequence: [{action: Act}, {wait: 200ms}, {force_success: {action: Act}}]}}}
    - {timer: 1h, do: {random_selector: [{invert: {wait: 300ms}}, {random: [{action: Act}, {until_fail: {action: Act}}]}]}}
    - {timer: 1h, do: {sequence: [{wait_for: bell}, {action: Act}, {wait: 2s}, {signal: horn}, {reset: maul}]}}
    - {timer: 1h, do: {guard: {condition: Test}, every: 500ms, do: {finally: {action: Poke}, do: *toil}}}
    - {timer: 1h, do: {semaphore: gate, max: 3, do: {semaphore: biters, per: $prey, max: 2, do: *toil}}}
    - {timer: 1h, do: {semaphore: hands, scope: agent, per: $mood, do: {chance: 0.5, do: {action: Act}}}}
    - {timer: 1h, do: {parallel: [{wait: 100ms}, {always: failure}, {wait: 1s}], succeed: 2}}
    - {timer: 1h, do: {utility: [{score: Rate, action: Act}, {score: 0.5, uninterruptible: true, do: {wait: 400ms}}], margin: 0.2}}
    - {timer: 1h, do: {custom: Rotate, children: [{wait: 200ms}, {action: Act}]}}
    - {timer: 1h, do: {action: March, with: {to: $home, who: $prey}}}
    - {timer: 1h, do: {sequence: [{request_state: attack}, {wait_state: attack}, {wait: 300ms}]}}
---
name: drowsy
vars:
  flag: false
  count: 2
  rage: 0.5
  pause: 300ms
  prey: {type: entity}
  mood: calm
  home: [1, 2]
  aim: {type: vec3, default: [0, -1, 0.5]}
  alarm: {type: bool, scope: shared}
  tide: {type: int, scope: shared}
root:
  reactive_selector:
    - {guard: {check: $alarm and $count > 1}, do: {action: March, with: {to: $home}}}
    - {guard: {signal: horn}, do: {action: Act}}
    - sequence: [{wait: [1s, 3s]}, {action: Act}]
---
machine: body
states:
  idle: {update: Update}
  attack:
    enter: Enter
    exit: Exit
    lock: 200ms
    states:
      windup: {duration: 300ms, next: strike}
      strike: {enter: Enter, exit: Exit, duration: 200ms, next: idle}
