// Package memory keeps an idle Skep small.
package memory
