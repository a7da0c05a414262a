vars: {a: true}
root:
  check: $a ? true : false ### put the whole expression in quotes
