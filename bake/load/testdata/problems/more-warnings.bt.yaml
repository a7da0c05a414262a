vars:
  job: {type: entity}
  a: 0
  spare: 0 # used only in what is disabled
root:
  reactive_selector:
    - {guard: {signal: noise}, do: {action: Look}} ### warning: this guard consumes its signal, so it halts its child at the next test; use on_signal
    - {guard: {signal: noise}, do: {check: $a > 0}}
    - {action: Haul, with: {to: $job.Pos}} ### warning: to: "$job.Pos" is constant text here; to compute it, move it from "with" to "bind"
    - {action: Say, with: {text: $$job.Pos, path: $HOME/x}}
    - invert: {set: {a: $a // 2}} ### warning: a: "// 2" is skipped
    - check: Link.To == "http://x"
    - set: {a: $job.Load.Count} # which may fail, so the next node is reachable
    - {check: $spare > 0, disabled: true}
    - sequence:
        - {guard: {check: $a > 0}, force: true, do: {action: Die}} ### make this guard a direct child of the reactive_selector on line 6
    - utility:
        - {score: 1, guard: {check: $a > 0}, force: true, do: {action: Die}} ### whose first child is this guard, and whose second is the utility on line 17
        - {score: 2, uninterruptible: true, do: {action: Cast}}
    - run: bnech ### warning: this bake has no tree "bnech" (did you mean "bench"?)
    - run: elsewhere
    - {run: bench, with: {tim: 1s}} ### warning: bench has no parameter "tim", so it is ignored (did you mean "time"?)
    - {run: count, bind: {n: $a}} ### warning: the parameter "n" is not written back
    - {subtree: count, bind: {n: $a}} ### warning: the parameter "n" is not written back
---
{name: count, params: {n: {type: int, out: true}}, root: {set: {n: $n + 1}}}
---
{name: bench, params: {time: 1s}, root: {wait: $time}}
