# Spend some time at a place. Whoever resumes this from elsewhere walks back first.
name: work_at
params:
  place: {type: entity}
  time: {type: duration}
root:
  reactive_sequence:
    - selector:
        - check: distance(Pos, $place.Pos) < 1
        - {action: MoveTo, bind: {to: $place.Pos}}
    - wait: $time
---
name: roam
params:
  radius: {type: float}
  speed: {type: float}
vars:
  spot: [0, 0]
root:
  sequence:
    - {action: PickSpot, bind: {around: Home.Village.Pos}, with: {radius: $radius, spot: $spot}}
    - {action: MoveTo, with: {to: $spot, speed: $speed}}
