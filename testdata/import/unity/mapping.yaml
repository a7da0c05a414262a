classes:
  ConditionNode: {kind: condition, field: conditionType, names: [IsDead, IsHurt]}
  ActionNode: {kind: action, field: actionType, names: [Rest, Graze, Charge]}
