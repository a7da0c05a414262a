package main

func Example() {
	main()
	// Output:
	// 3s walk halted at 2
	// 3s Who goes there?
	// 6s walk succeeded at 3
	// 11s walk succeeded at 0
}
