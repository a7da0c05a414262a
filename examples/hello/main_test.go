package main

func Example() {
	main()
	// Output:
	// hunt halted
	// fleeing with 20
}
