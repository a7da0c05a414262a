# A captain answers a bleat by setting his squad on the wolf for a while.
name: captain
include: [errands.bt.yaml]
vars:
  wolf: {type: entity}
root:
  reactive_selector:
    - on_signal: bleat
      as: $wolf
      within: 1s
      do:
        finally: {action: Command, with: {stance: patrol}}
        do:
          sequence:
            - {action: Command, with: {stance: hunt, foe: $wolf}}
            - {name: hunt, wait: 4s}
    - sequence:
        - {subtree: roam, with: {radius: 5, speed: 2}}
        - wait: [5s, 10s]
---
# A guard hunts with his squad, looks into noises, and otherwise goes on with his round.
name: guard
vars:
  post: [0, 0]
  noise: [0, 0]
root:
  reactive_selector:
    - name: hunt
      guard: {check: target(MemberOf).Squad.Stance == hunt}
      do:
        sequence:
          - {action: MoveTo, bind: {to: target(MemberOf).Squad.Foe.Pos}, with: {speed: 7}}
          - {action: Scare, bind: {target: target(MemberOf).Squad.Foe}}
          - wait: 2s
    - name: investigate
      on_signal: noise
      as: $noise
      within: 2s
      restart: true
      do:
        sequence:
          - {action: MoveTo, with: {to: $noise, speed: 5}}
          - wait: [1s, 2s]
    - name: patrol
      resumable: forever
      do:
        for_each: target(MemberOf).Squad.Route
        as: $post
        do:
          sequence:
            - {action: MoveTo, with: {to: $post}}
            - wait: [0s, 3s]
