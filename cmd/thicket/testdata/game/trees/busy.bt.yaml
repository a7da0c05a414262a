root:
  sequence:
    - {condition: IsHurt, bind: {below: Health.HP + 1}}
    - {action: Chase, with: {speed: 2}}
