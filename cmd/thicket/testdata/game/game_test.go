package main

// An import of this name would keep the tests from building.
var sync int
