vars:
  spot: {type: vec2}
  target: {type: entity}
  seen_at: {type: vec2}
root:
  reactive_selector:
    - name: engage
      guard: {condition: SeesPlayer, with: {range: 8, who: $target, where: $seen_at}}
      every: 200ms
      do:
        sequence:
          # The intent follows $seen_at while the guard keeps that up to date.
          - {action: MoveTo, with: {goal: $seen_at, speed: 4, within: 1}}
          - {action: Attack, with: {target: $target, damage: 10}}
          - wait: 1s
    - name: wander
      sequence:
        - {action: PickSpot, with: {radius: 4, spot: $spot}}
        - {action: MoveTo, with: {goal: $spot}}
        - wait: [500ms, 1500ms]
