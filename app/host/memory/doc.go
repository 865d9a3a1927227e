// Package memory keeps an idle Skep small, and gives a busy one room.
package memory
