extends Node

var untyped = 1
