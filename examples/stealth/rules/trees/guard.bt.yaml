# The first branch that applies wins, and interrupts those below it.
# The labels under `name` are what the game's overlay shows.
name: guard
params: {run: 3.0, burst: 1}
vars:
  post: [0, 0]
  at: [0, 0]
root:
  reactive_selector:
    - name: stunned
      on_signal: stun
      restart: true
      do:
        sequence:
          - {action: Feel, with: {mood: stunned}}
          - {name: out cold, wait: 5s}
          - {action: Feel, with: {mood: curious}}
          - {name: look around, action: LookAround}

    - name: fight
      guard: {check: Eyes.Suspicion >= 1}
      do: {repeat: forever, do: {force_success: {subtree: fight, with: {run: $run, burst: $burst}}}}

    - name: notice
      guard: {check: Eyes.Seeing}
      do:
        sequence:
          - {action: Feel, with: {mood: curious}}
          - {name: stare, action: Face, bind: {to: Eyes.LastSeen}}

    # The guard's own eyes send this signal, and so does another's call for help.
    - name: search
      on_signal: sighting
      as: $at
      within: 10s
      restart: true
      do:
        sequence:
          - {action: Feel, with: {mood: searching}}
          - {name: run there, action: MoveTo, with: {to: $at, speed: $run, within: 1}}
          - repeat: [2, 3]
            do:
              sequence:
                - {name: look around, action: LookAround}
                - {action: PickSpot, with: {spot: $at}}
                - {name: try nearby, action: MoveTo, with: {to: $at, speed: 2}}

    - name: investigate
      on_signal: noise
      as: $at
      within: 2s
      restart: true
      do:
        sequence:
          - {action: Feel, with: {mood: curious}}
          - {timer: 600ms, do: {name: listen, action: Face, with: {to: $at}}}
          - {name: walk there, action: MoveTo, with: {to: $at, speed: 2, within: 0.6}}
          - {name: look around, action: LookAround}

    - name: patrol
      sequence:
        - {action: Feel, with: {mood: calm}}
        - resumable: forever
          do:
            for_each: Route.Posts
            as: $post
            do:
              sequence:
                - {name: walk, action: MoveTo, with: {to: $post}}
                - {name: stand watch, wait: [500ms, 1500ms]}
---
name: captain
like: guard
with: {run: 3.6, burst: 3}
---
name: fight
params: {run: {type: float}, burst: {type: int}}
vars:
  spot: {type: entity}
root:
  sequence:
    - {action: Feel, with: {mood: alarmed}}
    - force_success:
        cooldown: 8s
        do:
          sequence:
            - {timer: 500ms, do: {name: call for help, action: Face, bind: {to: Eyes.LastSeen}}}
            - action: CallForHelp
    - selector:
        - name: take cover
          claim: resource(Level).Covers
          permit: cover
          as: $spot
          where: $spot.Cover.InRange and distance(Pos, $spot.Pos) < 4
          by: -distance(Pos, $spot.Pos)
          do:
            sequence:
              - {name: run, action: MoveTo, with: {speed: $run}, bind: {to: $spot.Pos}}
              - guard: {check: $spot.Cover.InRange}
                do: {repeat: forever, do: {subtree: fire, with: {burst: $burst}}}
        - sequence:
            - {name: chase, action: MoveTo, with: {speed: $run, within: 3}, bind: {to: Eyes.LastSeen}}
            - {subtree: fire, with: {burst: $burst}}
---
name: fire
params: {burst: {type: int}}
root:
  sequence:
    - {timer: [700ms, 1100ms], do: {name: aim, action: Face, bind: {to: Eyes.LastSeen}}}
    - repeat: $burst
      do: {sequence: [{check: Eyes.Seeing}, {action: Shoot}, {name: shoot, wait: 150ms}]}
