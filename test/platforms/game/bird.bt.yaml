# Every way in which a tree computes with floats. Each value goes to Note, so that none is lost between two saves.
machine: wings
states:
  glide: {update: Sink}
  flap: {update: Sink, duration: 170ms, next: glide}
---
name: bird
vars:
  goal: [0, 0]
  lift: [0.1, 0.2, 0.3]
  rival: {type: entity}
  x: 0.3
  y: 0.0
  infinite: 1e308
  nan: 0.0
  minus_zero: 0.0
  tiny: 1e-300
  whole: 0
  rest: 100ms
  wind: {default: 0.1, scope: shared}
root:
  parallel:
    - repeat: forever
      do:
        sequence:
          - set:
              x: $x * 0.731 + Flight.Energy * 0.013 - $wind * $wind
              y: 1.1 - $x * Flight.At.X + Flight.Heading.Y * Flight.Energy
              lift: normalize($lift * 0.9 + [$x, $y, Flight.Energy] * 0.37) * 1.7 - $lift / 3
              wind: $wind * 0.99 + $x * 0.001
              rest: clamp($rest * 0.77 + 31ms * abs($x), 10ms, 300ms)
          - {action: Note, bind: {value: "dot($lift, [$x, $y, 0.7]) + length($lift) * distance(Flight.At, $goal)"}}
          - {action: Note, bind: {value: "curve($x, [[-1, 0.3], [0.1, 0.7], [0.9, -0.2], [3, 1.3]]) * $y + $y % 0.37"}}
          - {action: Note, bind: {value: "dot(Flight.Heading, normalize($goal - Flight.At)) - $rest / 7ms"}}
          - {action: Note, with: {narrow: $y}}
    - name: edges
      repeat: forever
      do:
        sequence:
          - set: {infinite: $infinite * 10, minus_zero: -1 * abs($x) * 0, tiny: $tiny * 0.3}
          - set: {nan: $infinite - $infinite, whole: floor($y * 1e9) + floor($infinite) + floor($nan)}
          - {action: Note, bind: {value: "min($minus_zero, 0.0)"}}
          - {action: Note, bind: {value: "max($minus_zero, 0.0)"}}
          - {action: Note, bind: {value: "clamp($nan, 0, 1)"}}
          - {action: Note, bind: {value: "$whole / 3 + $tiny"}}
          - {action: Note, bind: {value: "(1s * $infinite) / 1s + (1s * $nan) / 1s + (1s * -$infinite) / 3s"}}
          - {action: Note, bind: {value: "length(normalize([$tiny, $tiny]))"}}
          - {action: Note, with: {value: $tiny, narrow: $infinite}}
          - {action: Brood, with: {infinite: $infinite}}
    - repeat: forever
      do:
        force_success:
          margin: 0.05
          utility:
            - score: "$x > 0.1 ? 0.8 : $nan"
              wait: 50ms
            - score: Hunger
              timeout: [200ms, 900ms]
              do:
                sequence:
                  - {action: PickGoal, with: {goal: $goal}}
                  - {action: Fly, with: {to: $goal}, bind: {speed: "3.3 + Flight.Energy * 0.7"}}
            - score: curve(Flight.Energy * $x + 0.1, [[0, 0.1], [0.4, 0.9], [1, 0.3]])
              cooldown: [100ms, 400ms]
              do:
                sequence:
                  - best: resource(Flock).Birds
                    as: $rival
                    where: $rival != self()
                    by: $rival.Flight.Energy * 0.3 - distance(Flight.At, $rival.Flight.At)
                  - {request_state: flap}
                  - {timer: [50ms, 250ms], do: {action: Fly, bind: {to: $rival.Flight.At}}}
            - score: 0.3 + $wind * $y * 0.1
              random:
                - {weight: 0.3, wait: $rest}
                - {weight: 1.7, wait: [30ms, $rest * 3.3]}
                - {weight: 0.9, chance: $x * $x + 0.2, do: {repeat: [1, 3], do: {action: Note, with: {value: $x}}}}
                - weight: 1.1
                  random_sequence:
                    - {weight: 0.1, condition: IsFast, with: {above: 0.3}}
                    - {weight: 0.7, check: Flight.Energy * 0.3 + $x > 0.4}
                    - {weight: 0.2, check: Flight.Energy < 0.7}
