package main

var parkedCLI = op.CLI(parked, op.Command[none, any]{})
