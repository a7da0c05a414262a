package hidden

// Grade is an enum that the game cannot name.
type Grade int

const Fine Grade = 1
