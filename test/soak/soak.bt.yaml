# Each reload puts another number in place of VERSION, and every other one has
# the lines that start with #+. The actions of one tree have different bits; bits 0,
# 1 and 8 are for those that hold a permit.
name: peasant
vars:
  version: VERSION
  camp: 0
  alarm: {type: bool, scope: shared}
root:
  reactive_selector:
    - guard: {signal: shout}
      do: {finally: {action: Work, with: {bit: 2}}, do: {action: Flinch}}
    - guard: {check: $alarm and $camp % 32 == 0}
      do: {timeout: 1s, do: {action: Work, with: {bit: 3}}}
    - {on_signal: summons, as: $camp, within: 1s, restart: true, do: {action: Work, with: {bit: 5}}}
    - resumable: 10s
      do:
        sequence:
#+          - {timer: 300ms, do: {action: Work, with: {bit: 6}}}
          - wait: [100ms, 8s]
          - {run: '$camp % 2 == 0 ? "chores" : "rounds"', with: {camp: $camp}}
---
name: chores
vars: {version: VERSION}
root:
  selector:
    - {semaphore: wells, max: 200, do: {action: Work, with: {bit: 0}}}
#+    - {chance: 0.5, do: {finally: {action: Flinch}, do: {action: Work, with: {bit: 6}}}}
    - {cooldown: [4s, 6s], key: chore, do: {action: Work, with: {bit: 4}}}
---
name: rounds
params: {camp: 0}
vars: {version: VERSION, post: 0}
root:
  service: {best: resource(Land).Posts, as: $post, by: -abs($post - $camp)}
  every: 1s
  do:
    for_each: resource(Land).Posts
    as: $post
    do:
      restart_on: $post
      do:
        switch: $post % 2
        cases: [{case: 0, run: '"chores"'}, {wait: 100ms}]
---
name: raider
vars:
  version: VERSION
  camp: 0
  post: 0
  alarm: {type: bool, scope: shared}
root:
  sequence:
    - wait: [100ms, 5s]
    - selector:
        - claim: resource(Land).Posts
          permit: posts
          as: $post
          by: -abs($post - $camp)
          max: 5
          do: {timeout: [100ms, 400ms], do: {action: Work, with: {bit: 8, camp: $post}}}
        - semaphore: camps
          per: $camp
          max: 3
          do: {action: Work, with: {bit: 1, camp: $camp}}
        - {semaphore: wells, max: 200, do: {uninterruptible: true, do: {action: Work, with: {bit: 0}}}}
        - parallel:
#+            - {timer: 1s, do: {action: Work, with: {bit: 4}}}
            - {restart_on: $camp, do: {action: Work, with: {bit: 2}}}
            - {retry: [1, 3], do: {limit: 50, count: starts, do: {action: Work, with: {bit: 3}}}}
            - wait_for: shout
          succeed: any
---
name: knight
vars:
  version: VERSION
  camp: 0
  answer: 0
  alarm: {type: bool, scope: shared}
  visits: {type: int, scope: shared}
root:
  utility:
    - {score: "$alarm ? 2 : 0", timeout: 600ms, do: {action: March, with: {answer: $answer}}}
    - score: 1
      random_sequence:
        - sequence: [{request_state: attack}, {wait_state: attack}]
        - {timer: 500ms, do: {action: Work, with: {bit: 2}}}
        - {action: March, with: {answer: $answer}}
        - sequence: [{set: {visits: $visits + 1}}, {action: Visit}]
---
machine: body
initial: idle
states:
#+  block: {}
  idle: {}
  attack: {enter: Draw, exit: Sheathe, lock: 200ms, duration: 400ms, next: idle}
