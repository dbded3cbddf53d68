package main

var list = declare("list")
