machine: body
states:
  idle: {update: Heal}
