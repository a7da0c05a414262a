# The body. An attack in progress yields only to a chase or to death.
machine: body
any: [dying]
states:
  idle: {}
  chase: {update: RunAtPrey}
  go_home: {update: WalkHome}
  maul:
    to: [chase]
    states:
      crouch: {duration: 600ms, next: leap}
      leap: {enter: Maul, duration: 400ms, next: idle}
  bite:
    to: [chase]
    states:
      snarl: {duration: 300ms, next: snap}
      snap: {enter: Bite, duration: 200ms, next: idle}
  dying: {duration: 1s, next: dead, to: []}
  dead: {final: true}
