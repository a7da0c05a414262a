package main

// An import of this name would keep the tests from building.
var sync int

// Older packages have their own, which generated code must not call.
var min, max = "least", "most"
