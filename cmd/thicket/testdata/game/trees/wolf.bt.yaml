vars: {total: 0, phase: 0, loud: 0.0, rest: {type: auto}}
root:
  sequence:
    - condition: IsHurt
    - condition: ByHand
    - check: Senses.Enemy.Armor.Points == 2 and not has(Stunned) and not has(MemberOf) and Ends.Value == 0
    - check: resource(Weather).Season == cold and Senses.Mood == angry and Gear.Weapon == Sword
    - set: {phase: dusk, rest: 1s}
    - check: $phase == 6 and $rest > 0s
    - force_success: {signal: noise, as: $loud}
    - utility:
        - {action: Equip, with: {total: $total}, score: {scorer: hunger, with: {weight: 2}}}
        - {always: failure, score: 2.5 + $loud}
    - action: Equip
      with: {weapon: fists, pause: 1s, cry: x, team: blue, shout: ho, loot: {gems: 1}, total: $total, max_range: 7, ids: [9]}
    - action: Chase
    - {action: MoveTo, with: {to: [3, 4]}}
