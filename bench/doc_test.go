// Package bench measures the opvet binary against its peers, on any module or on a generated one.
// docs/performance.md has the commands.
package bench
